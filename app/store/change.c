#include "app/store/change.h"

#include "app/core/utf8.h"

enum { LONGEST_SUBJECT = 300, LONGEST_DETAIL = 1000 };

enum status change_add(struct db *db, struct arena *arena, struct change change)
{
    return db_run(db, arena, SQL_CHANGE_ADD,
                  DB_ARGS(db_text(change.actor), db_text(change.action),
                          db_text(utf8_line(arena, span_of(change.subject), LONGEST_SUBJECT)),
                          db_text(utf8_line(arena, span_of(change.detail), LONGEST_DETAIL))));
}

enum status change_list(struct db *db, struct arena *arena, const char *search, int64_t before_id, int64_t most,
                        struct db_rows *out)
{
    return db_query(db, arena, SQL_CHANGE_LIST, DB_ARGS(db_text(search), db_int(before_id), db_int(most)), out);
}
