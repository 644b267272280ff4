#include "app/store/subscriber.h"

#include "app/core/utf8.h"

enum { LONGEST_TIMEZONE = 64 };

enum status subscriber_check_timezone(struct db *db, struct arena *arena, const char *timezone)
{
    const struct span name = span_of(timezone);
    struct db_row row;
    const bool is_text = name.len && name.len <= LONGEST_TIMEZONE && utf8_is_valid(name);
    const enum status st =
        is_text ? db_one(db, arena, SQL_SUBSCRIBER_TIMEZONE, DB_ARGS(db_text(timezone)), &row) : ST_OK;
    if (st != ST_OK || (is_text && row_bool(&row, "known")))
        return st;
    return status_fail(ST_INVALID, "\"%.*s\" is not a time zone such as Europe/Prague", LONGEST_TIMEZONE, name.data);
}

static struct subscriber read_subscriber(struct db_row *row, struct arena *arena)
{
    struct subscriber it = { .id = row_int(row, "id") };
    it.address.key = row_fingerprint(row, "key");
    channel_parse(span_of(row_text(row, "kind")), &it.address.kind);
    it.address.service = row_text(row, "service");
    it.state = row_text(row, "state");
    it.address.text = row_text(row, "address");
    it.address.push_keys = row_bytes(row, "push_keys");
    it.fields = row_texts(row, "fields", arena);
    it.preferences.regions = row_texts(row, "regions", arena);
    it.preferences.topics = row_texts(row, "topics", arena);
    it.preferences.timezone = row_text(row, "timezone");
    it.preferences.alerts = row_bool(row, "alerts");
    it.preferences.tracked = row_bool(row, "tracked");
    it.preferences.quiet_from = row_int(row, "quiet_from");
    it.preferences.quiet_to = row_int(row, "quiet_to");
    it.preferences.daily_cap = row_int(row, "daily_cap");
    it.preferences.digest_hour = row_int(row, "digest_hour");
    it.agreed_at = row_time(row, "agreed_at");
    it.agreed_via = row_text(row, "agreed_via");
    it.ended_at = row_time(row, "ended_at");
    return it;
}

enum status subscriber_find(struct db *db, struct arena *arena, int64_t id, struct fingerprint key,
                            struct subscriber *out)
{
    struct db_row row;
    const enum status st = db_one(db, arena, SQL_SUBSCRIBER_FIND, DB_ARGS(db_id(id), db_fingerprint(key)), &row);
    if (st != ST_OK)
        return st == ST_NOT_FOUND ? status_fail(st, "there is no such subscriber") : st;
    *out = read_subscriber(&row, arena);
    return arena_status(arena);
}

enum status subscriber_page(struct db *db, struct arena *arena, enum channel kind, int64_t after_id, size_t most,
                            const struct subscriber **out, size_t *count)
{
    struct db_rows rows;
    const enum status st =
        db_query(db, arena, SQL_SUBSCRIBER_PAGE,
                 DB_ARGS(db_text(channel_name(kind)), db_int(after_id), db_int((int64_t)most)), &rows);
    if (st != ST_OK)
        return st;
    struct subscriber *page = arena_alloc_array(arena, rows.count, sizeof *page);
    for (size_t i = 0; page && i < rows.count; i++) {
        struct db_row row = db_row_at(&rows, i);
        page[i] = read_subscriber(&row, arena);
    }
    *out = page;
    *count = rows.count;
    return arena_status(arena);
}

enum status subscriber_leave(struct db *db, struct arena *arena, int64_t id)
{
    return db_run(db, arena, SQL_SUBSCRIBER_LEAVE, DB_ARGS(db_int(id)));
}

enum status subscriber_retire(struct db *db, struct arena *arena, struct int_list ids, enum ending why)
{
    static const char *const states[] = { "bounced", "complained", "gone" };
    if (!ids.count)
        return ST_OK;
    return db_run(db, arena, SQL_SUBSCRIBER_RETIRE, DB_ARGS(db_ints(arena, ids), db_text(states[why])));
}

enum status subscriber_erase(struct db *db, struct arena *arena, struct fingerprint key, bool *found)
{
    int64_t removed = 0;
    const enum status st = db_number(db, arena, SQL_SUBSCRIBER_ERASE, DB_ARGS(db_fingerprint(key)), &removed);
    *found = removed > 0;
    return st;
}
