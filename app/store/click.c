#include "app/store/click.h"

enum status click_record(struct db *db, struct arena *arena, int64_t article_id, int64_t wait_ms)
{
    return db_run(db, arena, SQL_CLICK_RECORD, DB_ARGS(db_int(article_id), db_int(wait_ms)));
}
