#include "app/store/inbox.h"

#include <inttypes.h>

#include "app/core/json.h"

const struct queue inbox_queue = {
    .name = "inbox", .lease_ms = 20000, .most_attempts = 8, .first_backoff = 2, .longest_backoff = 60, .in_order = true
};

enum status inbox_source(struct db *db, struct arena *arena, int64_t id, struct inbox_source *out)
{
    struct db_row row;
    const enum status st = db_one(db, arena, SQL_INBOX_SOURCE, DB_ARGS(db_id(id)), &row);
    if (st != ST_OK)
        return st == ST_NOT_FOUND ? status_fail(st, "its source has been removed") : st;
    *out = (struct inbox_source){
        .id = id,
        .publisher_id = row_int(&row, "publisher_id"),
        .is_webhook = row_bool(&row, "is_webhook"),
        .url = row_text(&row, "url"),
        .timezone = row_text(&row, "timezone"),
        .guids_suspect = row_bool(&row, "guids_suspect"),
    };
    return ST_OK;
}

void inbox_add_fate(struct buf *out, bool first, const char *url, enum receipt_fate fate, int64_t article_id)
{
    static const char *const words[] = { "added", "updated", "unchanged", "retracted", "removed", "refused" };
    buf_add_text(out, first ? "{\"url\":" : ",{\"url\":");
    json_add_string(out, url);
    buf_printf(out, ",\"fate\":\"%s\",\"id\":", words[fate]);
    if (article_id)
        buf_printf(out, "\"%" PRId64 "\"}", article_id);
    else
        buf_add_text(out, "null}");
}
