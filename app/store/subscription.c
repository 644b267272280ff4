#include "app/store/subscription.h"

#include "app/core/domain.h"
#include "app/core/encoding.h"

enum { TOKEN_BYTES = 24, SECRET_BYTES = 32 };

enum status subscription_replace(struct db *db, struct arena *arena, int64_t source_id, const char *hub,
                                 const char *topic)
{
    const enum status st = db_run(db, arena, SQL_SUBSCRIPTION_END, DB_ARGS(db_id(source_id)));
    if (st != ST_OK || !hub)
        return st;
    return db_run(db, arena, SQL_SUBSCRIPTION_ADD,
                  DB_ARGS(db_id(source_id), db_text(hub), db_text(domain_registrable(arena, hub)), db_text(topic),
                          db_text(random_token(arena, TOKEN_BYTES)), db_text(random_token(arena, SECRET_BYTES))));
}

enum status subscription_due(struct db *db, struct arena *arena, size_t most, const struct due_subscription **out,
                             size_t *count)
{
    struct db_rows rows;
    const enum status st = db_query(db, arena, SQL_SUBSCRIPTION_DUE, DB_ARGS(db_int((int64_t)most)), &rows);
    if (st != ST_OK)
        return st;
    struct due_subscription *due = arena_alloc_array(arena, rows.count, sizeof *due);
    for (size_t i = 0; due && i < rows.count; i++) {
        struct db_row row = db_row_at(&rows, i);
        due[i] = (struct due_subscription){ row_int(&row, "id"), row_text(&row, "hub_site") };
    }
    *out = due;
    *count = due ? rows.count : 0;
    return arena_status(arena);
}

static enum status read_one(struct db *db, struct arena *arena, const struct embedded *query, int64_t id,
                            struct subscription *out)
{
    struct db_row row;
    const enum status st = db_one(db, arena, query, DB_ARGS(db_id(id)), &row);
    if (st == ST_OK)
        *out = (struct subscription){
            .id = row_int(&row, "id"),
            .source_id = row_int(&row, "source_id"),
            .hub = row_text(&row, "hub"),
            .topic = row_text(&row, "topic"),
            .token = row_text(&row, "token"),
            .secret = row_text(&row, "secret"),
        };
    return st;
}

enum status subscription_claim(struct db *db, struct arena *arena, int64_t id, struct subscription *out)
{
    return read_one(db, arena, SQL_SUBSCRIPTION_CLAIM, id, out);
}

enum status subscription_find(struct db *db, struct arena *arena, int64_t id, struct subscription *out)
{
    return read_one(db, arena, SQL_SUBSCRIPTION_FIND, id, out);
}

enum status subscription_fail(struct db *db, struct arena *arena, int64_t id, const char *result, int64_t wait)
{
    return db_run(db, arena, SQL_SUBSCRIPTION_FAIL, DB_ARGS(db_id(id), db_text(result), db_int(wait)));
}

enum status subscription_verify(struct db *db, struct arena *arena, int64_t id, int64_t lease_seconds)
{
    return db_number(db, arena, SQL_SUBSCRIPTION_VERIFY, DB_ARGS(db_id(id), db_int(lease_seconds)), &id);
}

enum status subscription_remove(struct db *db, struct arena *arena, int64_t id)
{
    return db_number(db, arena, SQL_SUBSCRIPTION_REMOVE, DB_ARGS(db_id(id)), &id);
}

enum status subscription_deny(struct db *db, struct arena *arena, int64_t id, const char *result)
{
    return db_run(db, arena, SQL_SUBSCRIPTION_DENY, DB_ARGS(db_id(id), db_text(result)));
}

enum status subscription_note_push(struct db *db, struct arena *arena, int64_t id)
{
    return db_run(db, arena, SQL_SUBSCRIPTION_PUSHED, DB_ARGS(db_id(id)));
}
