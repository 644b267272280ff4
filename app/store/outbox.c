#include "app/store/outbox.h"

enum { ROWS_PER_BATCH = 250, ROWS_WHEN_FAR_BEHIND = 100000 };

enum status outbox_register(struct db *db, struct arena *arena, const char *name)
{
    return db_run(db, arena, SQL_OUTBOX_REGISTER, DB_ARGS(db_text(name)));
}

enum status outbox_lock(struct db *db, struct arena *arena, const char *name, struct deployment *out)
{
    enum status st = db_number(db, arena, SQL_OUTBOX_LOCK, DB_ARGS(db_text(name)), &out->id);
    if (st == ST_NOT_FOUND) {
        st = db_run(db, arena, SQL_OUTBOX_OUST, DB_ARGS(db_text(name)));
        return st == ST_OK ? ST_NOT_FOUND : st;
    }
    /* A second statement, to see what the lock's last holder committed. */
    struct db_row row;
    if (st == ST_OK)
        st = db_one(db, arena, SQL_OUTBOX_DEPLOYMENT, DB_ARGS(db_id(out->id), db_int(ROWS_WHEN_FAR_BEHIND)), &row);
    if (st != ST_OK)
        return st;
    out->token = row_text(&row, "token");
    out->last_click = row_text(&row, "last_click");
    out->far_behind = row_bool(&row, "far_behind");
    return ST_OK;
}

enum status outbox_has_rows(struct db *db, struct arena *arena, const char *name, bool *out)
{
    const enum status st = db_one(db, arena, SQL_OUTBOX_PEEK, DB_ARGS(db_text(name)), &(struct db_row){ 0 });
    *out = st == ST_OK;
    return st == ST_NOT_FOUND ? ST_OK : st;
}

static void add_changes(struct arena *arena, struct outbox_batch *batch, size_t *capacity, struct text_list views,
                        struct feed_change change)
{
    for (size_t i = 0; i < views.count; i++) {
        struct feed_change *changes = arena_grow_array(arena, batch->changes, batch->count, capacity, sizeof *changes);
        if (!changes)
            return;
        change.view = views.items[i];
        batch->changes = changes;
        changes[batch->count++] = change;
    }
}

enum status outbox_take(struct db *db, struct arena *arena, int64_t deployment_id, struct outbox_batch *out)
{
    struct db_rows rows;
    const enum status st =
        db_query(db, arena, SQL_OUTBOX_TAKE, DB_ARGS(db_id(deployment_id), db_int(ROWS_PER_BATCH)), &rows);
    if (st != ST_OK)
        return st;
    *out = (struct outbox_batch){ .articles = rows.count };
    struct article *articles = arena_alloc_array(arena, rows.count, sizeof *articles);
    size_t capacity = 0;
    int64_t taken = 0;
    for (size_t i = 0; articles && i < rows.count; i++) {
        struct db_row row = db_row_at(&rows, i);
        taken += row_int(&row, "row_count");
        struct feed_change change = { .position = { row_time(&row, "position_at"), row_int(&row, "article_id") } };
        add_changes(arena, out, &capacity, row_texts(&row, "left_views", arena), change);
        article_read_row(&row, arena, &articles[i]);
        change.article = &articles[i];
        add_changes(arena, out, &capacity, row_texts(&row, "views", arena), change);
    }
    out->was_all = taken < ROWS_PER_BATCH;
    return arena_status(arena);
}

enum status outbox_clear(struct db *db, struct arena *arena, int64_t deployment_id)
{
    return db_run(db, arena, SQL_OUTBOX_CLEAR, DB_ARGS(db_id(deployment_id)));
}

enum status outbox_record(struct db *db, struct arena *arena, int64_t deployment_id, const char *token,
                          const char *last_click)
{
    return db_run(db, arena, SQL_OUTBOX_RECORD, DB_ARGS(db_id(deployment_id), db_text(token), db_text(last_click)));
}
