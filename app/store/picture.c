#include "app/store/picture.h"

#include "app/store/intake.h"

enum { PICTURES_EVICTED_AT_ONCE = 200, ARTICLES_BARED_AT_ONCE = 500 };

enum status picture_wants(struct db *db, struct arena *arena, struct task_list tasks, const struct picture_want **out)
{
    struct db_array ids = db_array_make(arena, DB_INT);
    for (size_t i = 0; i < tasks.count; i++)
        db_array_add(&ids, db_int(tasks.items[i].subject));
    struct db_rows rows;
    const enum status st =
        db_query(db, arena, SQL_PICTURE_WANTS, DB_ARGS(db_array_value(&ids), db_int(ORIGIN_PAGE)), &rows);
    if (st != ST_OK)
        return st;
    struct picture_want *wants = arena_alloc_array(arena, rows.count, sizeof *wants);
    for (size_t i = 0; wants && i < rows.count; i++) {
        struct db_row row = db_row_at(&rows, i);
        wants[i] =
            (struct picture_want){ row_int(&row, "id"), row_time(&row, "published_at"), row_text(&row, "image_url"),
                                   row_text(&row, "page_url"), row_bool(&row, "has_picture") };
    }
    *out = wants;
    return arena_status(arena);
}

enum status picture_attach(struct db *db, struct arena *arena, const struct picture_want *want, const char *name,
                           bool written, enum picture_fit *out)
{
    int64_t fit = PICTURE_UNWANTED;
    const enum status st =
        db_number(db, arena, SQL_PICTURE_ATTACH,
                  DB_ARGS(db_int(want->article_id), db_text(want->image_url), db_text(name), db_bool(written)), &fit);
    *out = (enum picture_fit)fit;
    return st;
}

enum status picture_reserve(struct db *db, struct arena *arena, const struct picture_want *want, const char *name,
                            int64_t bytes)
{
    return db_one(db, arena, SQL_PICTURE_RESERVE,
                  DB_ARGS(db_int(want->article_id), db_text(want->image_url), db_text(name), db_int(bytes)),
                  &(struct db_row){ 0 });
}

enum status picture_lock(struct db *db, struct arena *arena, const char *name, bool *stored)
{
    struct db_row row;
    const enum status st = db_one(db, arena, SQL_PICTURE_LOCK, DB_ARGS(db_text(name)), &row);
    *stored = st == ST_OK && row_bool(&row, "stored");
    return st;
}

enum status picture_condemn(struct db *db, struct arena *arena, int64_t most, int64_t *looked_at)
{
    return db_number(db, arena, SQL_PICTURE_CONDEMN, DB_ARGS(db_int(most)), looked_at);
}

enum status picture_list_unstored(struct db *db, struct arena *arena, const char *after, int64_t most,
                                  struct text_list *out)
{
    struct db_row row;
    const enum status st = db_one(db, arena, SQL_PICTURE_UNSTORED, DB_ARGS(db_text(after), db_int(most)), &row);
    if (st != ST_OK)
        return st;
    *out = row_texts(&row, "names", arena);
    return arena_status(arena);
}

enum status picture_remove(struct db *db, struct arena *arena, const char *name, int64_t *bytes)
{
    return db_number(db, arena, SQL_PICTURE_REMOVE, DB_ARGS(db_text(name)), bytes);
}

enum status picture_evict(struct db *db, struct arena *arena, int64_t budget, int64_t *articles)
{
    return db_number(db, arena, SQL_PICTURE_EVICT,
                     DB_ARGS(db_int(budget), db_int(PICTURES_EVICTED_AT_ONCE), db_int(ARTICLES_BARED_AT_ONCE)),
                     articles);
}

enum status picture_problems(struct db *db, struct arena *arena, int64_t most, const struct picture_problem **out,
                             size_t *count)
{
    struct db_rows rows;
    const enum status st = db_query(db, arena, SQL_PICTURE_PROBLEMS, DB_ARGS(db_int(most)), &rows);
    if (st != ST_OK)
        return st;
    struct picture_problem *problems = arena_alloc_array(arena, rows.count, sizeof *problems);
    for (size_t i = 0; problems && i < rows.count; i++) {
        struct db_row row = db_row_at(&rows, i);
        problems[i] = (struct picture_problem){ row_int(&row, "id"),          row_text(&row, "url"),
                                                row_text(&row, "image_url"),  row_text(&row, "result"),
                                                row_bool(&row, "will_retry"), row_time(&row, "state_at") };
    }
    *out = problems;
    *count = rows.count;
    return arena_status(arena);
}

enum status picture_retry(struct db *db, struct arena *arena, int64_t *tasks)
{
    return db_number(db, arena, SQL_PICTURE_RETRY, DB_NO_ARGS, tasks);
}
