#include "app/store/batch.h"

enum { PRUNED_AT_ONCE = 500 };

enum status batch_generate(struct db *db, struct arena *arena, bool *worked)
{
    struct db_row row;
    const enum status st = db_one(db, arena, SQL_BATCH_GENERATE, DB_ARGS(db_int(BATCHES_AHEAD)), &row);
    *worked = st == ST_OK && row_bool(&row, "worked");
    return st;
}

enum status batch_survey(struct db *db, struct arena *arena, struct text_list queues, struct batch_survey *out)
{
    struct db_row row;
    const enum status st = db_one(db, arena, SQL_BATCH_SURVEY, DB_ARGS(db_texts(arena, queues)), &row);
    if (st != ST_OK)
        return st;
    *out = (struct batch_survey){ row_texts(&row, "busy", arena), row_ints(&row, "paused", arena) };
    return arena_status(arena);
}

enum status batch_load(struct db *db, struct arena *arena, const struct settings *settings, int64_t id,
                       struct batch *out)
{
    struct db_row row;
    const enum status st = db_one(db, arena, SQL_BATCH_LOAD, DB_ARGS(db_int(id), db_text(settings->site.name)), &row);
    if (st != ST_OK)
        return st;
    *out = (struct batch){
        .id = id,
        .campaign_id = row_int(&row, "campaign_id"),
        .marks = row_bytes(&row, "marks"),
        .subscriber_ids = row_ints(&row, "subscriber_ids", arena),
        .kind = campaign_kind_named(row_text(&row, "kind")),
        .at_most_once = row_bool(&row, "at_most_once"),
        .notice = { row_text(&row, "title"), row_text(&row, "body"), row_text(&row, "url") },
        .expires_at = row_time(&row, "expires_at"),
        .site_name = row_text(&row, "site_name"),
    };
    return arena_status(arena);
}

enum status batch_course(struct db *db, struct arena *arena, const struct batch *batch, enum course *out)
{
    struct db_row row;
    const enum status st = db_one(db, arena, SQL_BATCH_COURSE, DB_ARGS(db_int(batch->campaign_id)), &row);
    if (st == ST_OK)
        *out = row_bool(&row, "over") ? COURSE_OVER : row_bool(&row, "paused") ? COURSE_PAUSED : COURSE_GO;
    return st;
}

static struct text_list states_that_get(enum campaign_kind kind)
{
    static const char *const states[] = { "active", "pending", "left", "bounced" };
    return (struct text_list){ states, kind == CAMPAIGN_CONFIRMATION ? 4 : kind == CAMPAIGN_TEST ? 2 : 1 };
}

enum status batch_recipients(struct db *db, struct arena *arena, enum campaign_kind kind, struct int_list ids,
                             const struct recipient **out, size_t *count)
{
    struct db_rows rows;
    const enum status st = db_query(
        db, arena, SQL_BATCH_RECIPIENTS,
        DB_ARGS(db_ints(arena, ids), db_texts(arena, states_that_get(kind)), db_bool(kind == CAMPAIGN_DIGEST)), &rows);
    if (st != ST_OK)
        return st;
    struct recipient *people = arena_alloc_array(arena, rows.count, sizeof *people);
    for (size_t i = 0; people && i < rows.count; i++) {
        struct db_row row = db_row_at(&rows, i);
        people[i].id = row_int(&row, "id");
        people[i].address = row_text(&row, "address");
        people[i].push_keys = row_bytes(&row, "push_keys");
        people[i].fields = row_texts(&row, "fields", arena);
        people[i].active = row_bool(&row, "active");
        people[i].tracked = row_bool(&row, "tracked");
        people[i].has_cap = row_int(&row, "daily_cap") != 0;
        people[i].quiet_until = row_time(&row, "quiet_until");
        people[i].regions = row_texts(&row, "regions", arena);
        people[i].topics = row_texts(&row, "topics", arena);
    }
    *out = people;
    *count = rows.count;
    return arena_status(arena);
}

enum status batch_count_against_caps(struct db *db, struct arena *arena, struct int_list ids, struct int_list messages,
                                     struct int_list *allowed)
{
    struct db_row row;
    const enum status st =
        db_one(db, arena, SQL_BATCH_COUNT_AGAINST_CAPS, DB_ARGS(db_ints(arena, ids), db_ints(arena, messages)), &row);
    if (st != ST_OK)
        return st;
    *allowed = row_ints(&row, "ids", arena);
    return arena_status(arena);
}

enum status batch_prune(struct db *db, struct arena *arena, int64_t days, bool *more)
{
    int64_t pruned = 0;
    const enum status st =
        db_number(db, arena, SQL_BATCH_PRUNE, DB_ARGS(db_int(days), db_int(PRUNED_AT_ONCE)), &pruned);
    *more = pruned == PRUNED_AT_ONCE;
    return st;
}
