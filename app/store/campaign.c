#include "app/store/campaign.h"

#include <inttypes.h>

static const char *const kind_names[] = { "campaign", "alert", "digest", "single", "test", "confirmation" };

const char *campaign_kind_name(enum campaign_kind kind)
{
    return kind_names[kind];
}

enum campaign_kind campaign_kind_named(const char *name)
{
    size_t kind = COUNT_OF(kind_names) - 1;
    while (kind && !text_equal(name, kind_names[kind]))
        kind--;
    return (enum campaign_kind)kind;
}

const char *delivery_rule_name(enum delivery_rule rule)
{
    return rule == DELIVERY_AT_MOST_ONCE ? "at-most-once" : "at-least-once";
}

enum status delivery_rule_parse(struct span text, enum delivery_rule *out)
{
    *out = span_is_fold(text, "at-most-once") ? DELIVERY_AT_MOST_ONCE : DELIVERY_AT_LEAST_ONCE;
    if (!span_is_fold(text, delivery_rule_name(*out)))
        return status_fail(ST_INVALID, "delivery must be at-most-once or at-least-once, not \"%.*s\"", SPAN_ARG(text));
    return ST_OK;
}

static struct campaign read_campaign(struct db_row *row, struct arena *arena)
{
    struct campaign campaign = {
        .id = row_int(row, "id"),
        .kind = campaign_kind_named(row_text(row, "kind")),
        .delivery = row_bool(row, "at_most_once") ? DELIVERY_AT_MOST_ONCE : DELIVERY_AT_LEAST_ONCE,
        .notice = { row_text(row, "title"), row_text(row, "body"), row_text(row, "url") },
        .audience = { row_texts(row, "regions", arena), row_texts(row, "topics", arena),
                      row_texts(row, "fields", arena) },
        .subscriber_id = row_int(row, "subscriber_id"),
        .story_id = row_int(row, "story_id"),
        .created_at = row_time(row, "created_at"),
        .send_at = row_time(row, "send_at"),
        .expires_at = row_time(row, "expires_at"),
        .state = row_text(row, "shown_state"),
        .why_paused = row_text(row, "why_paused"),
        .problem = row_text(row, "problem"),
        .generating = row_bool(row, "generating"),
        .total = row_int(row, "total"),
        .queued = row_int(row, "queued"),
        .counts = { row_int(row, "sent"), row_int(row, "failed"), row_int(row, "unknown"), row_int(row, "skipped"),
                    row_int(row, "delivered"), row_int(row, "opened"), row_int(row, "bounced"),
                    row_int(row, "complained") },
    };
    channel_parse(span_of(row_text(row, "channel")), &campaign.channel);
    return campaign;
}

static enum status name_missing(enum status st, int64_t id)
{
    return st == ST_NOT_FOUND ? status_fail(st, "there is no campaign %" PRId64, id) : st;
}

enum status campaign_find(struct db *db, struct arena *arena, int64_t id, struct campaign *out)
{
    struct db_row row;
    const enum status st = db_one(db, arena, SQL_CAMPAIGN_FIND, DB_ARGS(db_int(id)), &row);
    if (st != ST_OK)
        return name_missing(st, id);
    *out = read_campaign(&row, arena);
    return arena_status(arena);
}

enum status campaign_list(struct db *db, struct arena *arena, int64_t before_id, size_t most, bool every_kind,
                          const struct campaign **out, size_t *count)
{
    struct db_rows rows;
    const enum status st =
        db_query(db, arena, SQL_CAMPAIGN_LIST,
                 DB_ARGS(db_int(before_id ? before_id : INT64_MAX), db_int((int64_t)most), db_bool(every_kind)), &rows);
    if (st != ST_OK)
        return st;
    struct campaign *campaigns = arena_alloc_array(arena, rows.count, sizeof *campaigns);
    for (size_t i = 0; campaigns && i < rows.count; i++) {
        struct db_row row = db_row_at(&rows, i);
        campaigns[i] = read_campaign(&row, arena);
    }
    *out = campaigns;
    *count = rows.count;
    return arena_status(arena);
}

enum status campaign_act(struct db *db, struct arena *arena, int64_t id, enum campaign_action action)
{
    static const char *const verbs[] = { "approve", "pause", "resume", "cancel", "replay" };
    struct db_row row;
    const enum status st = db_one(db, arena, SQL_CAMPAIGN_ACT, DB_ARGS(db_int(id), db_text(verbs[action])), &row);
    if (st != ST_OK)
        return name_missing(st, id);
    const char *state = row_text(&row, "refusing_state");
    return state ? status_fail(ST_CONFLICT, "cannot %s campaign %" PRId64 ": it is %s", verbs[action], id, state)
                 : ST_OK;
}

enum status campaign_dead_letters(struct db *db, struct arena *arena, int64_t id, size_t most,
                                  const struct dead_letter **out, size_t *count)
{
    struct db_rows rows;
    const enum status st = db_query(db, arena, SQL_CAMPAIGN_DEAD, DB_ARGS(db_id(id), db_int((int64_t)most)), &rows);
    if (st != ST_OK)
        return st;
    struct dead_letter *letters = arena_alloc_array(arena, rows.count, sizeof *letters);
    for (size_t i = 0; letters && i < rows.count; i++) {
        struct db_row row = db_row_at(&rows, i);
        letters[i] =
            (struct dead_letter){ row_int(&row, "id"),        row_int(&row, "subject"), row_int(&row, "messages"),
                                  row_time(&row, "state_at"), row_text(&row, "label"),  row_text(&row, "result") };
    }
    *out = letters;
    *count = rows.count;
    return arena_status(arena);
}
