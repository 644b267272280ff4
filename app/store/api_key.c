#include "app/store/api_key.h"

#include <inttypes.h>
#include <stdio.h>

#include "app/core/encoding.h"
#include "app/core/utf8.h"

#define KEY_PREFIX "tdk_" /* so that a scanner of leaked secrets can know it */

enum { KEY_BYTES = 32, HINT_LENGTH = 10 };

static const char *invent(struct arena *arena)
{
    return arena_printf(arena, KEY_PREFIX "%s", span_of(random_token(arena, KEY_BYTES)).data);
}

static struct db_value key_of(struct span token)
{
    return db_fingerprint(FINGERPRINT(token));
}

static struct db_value hint_of(struct arena *arena, const char *token)
{
    return db_text(token ? arena_copy(arena, token, HINT_LENGTH) : NULL);
}

enum status api_key_add(struct db *db, struct arena *arena, const struct api_key_order *order, struct issued_key *out)
{
    const char *name = utf8_line(arena, span_of(order->name), API_KEY_NAME_MAX);
    if (!name)
        return status_fail(ST_INVALID, "name is required");
    bool known = order->scopes.count > 0;
    for (size_t i = 0; known && i < order->scopes.count; i++)
        known = scope_grants(order->scopes.items[i]) != 0;
    if (!known)
        return status_fail(ST_INVALID, "scopes must be one or more of read, edit, campaigns and admin");
    out->token = invent(arena);
    return db_number(db, arena, SQL_API_KEY_ADD,
                     DB_ARGS(key_of(span_of(out->token)), hint_of(arena, out->token), db_text(name),
                             db_texts(arena, order->scopes), db_text(order->actor), db_int(order->days)),
                     &out->id);
}

enum status api_key_rotate(struct db *db, struct arena *arena, int64_t id, int64_t overlap, const char *actor,
                           struct issued_key *out)
{
    out->token = invent(arena);
    const enum status st = db_number(
        db, arena, SQL_API_KEY_ROTATE,
        DB_ARGS(db_id(id), key_of(span_of(out->token)), hint_of(arena, out->token), db_text(actor), db_int(overlap)),
        &out->id);
    return st == ST_NOT_FOUND ? status_fail(st, "there is no working key %" PRId64, id) : st;
}

enum status api_key_revoke(struct db *db, struct arena *arena, int64_t id, const char **name)
{
    struct db_row row;
    const enum status st = db_one(db, arena, SQL_API_KEY_REVOKE, DB_ARGS(db_id(id)), &row);
    if (st == ST_OK)
        *name = row_text(&row, "name");
    return st == ST_NOT_FOUND ? status_fail(st, "there is no key %" PRId64, id) : st;
}

enum status api_key_check(struct db *db, struct arena *arena, struct span token, struct member *out)
{
    struct db_row row;
    const enum status st = db_one(db, arena, SQL_API_KEY_CHECK, DB_ARGS(key_of(token)), &row);
    if (st != ST_OK)
        return st;
    *out = (struct member){ .key_id = row_int(&row, "id") };
    snprintf(out->name, sizeof out->name, "key %" PRId64, out->key_id);
    const struct text_list scopes = row_texts(&row, "scopes", arena);
    for (size_t i = 0; i < scopes.count; i++)
        out->scopes |= scope_grants(scopes.items[i]);
    return arena_status(arena);
}

enum status api_key_list(struct db *db, struct arena *arena, int64_t id, struct db_rows *out)
{
    return db_query(db, arena, SQL_API_KEY_LIST, DB_ARGS(db_id(id)), out);
}
