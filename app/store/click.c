#include "app/store/click.h"

#define STREAM "clicks"
#define STREAM_CAP "1000000" /* about 15 MB */

enum { CLICKS_PER_BATCH = 5000 };

void click_add_command(struct pipeline *pipeline, int64_t article_id)
{
    pipeline_add(pipeline, span_of("XADD"), span_of(STREAM), span_of("MAXLEN"), span_of("~"), span_of(STREAM_CAP),
                 span_of("*"), span_of("article"), pipeline_number(pipeline, article_id));
}

enum status click_buffer(struct redis *redis, struct arena *arena, int64_t article_id)
{
    struct pipeline pipeline = pipeline_make(arena);
    click_add_command(&pipeline, article_id);
    return redis_run(redis, &pipeline, &(struct redis_value){ 0 });
}

enum status click_record(struct db *db, struct arena *arena, int64_t article_id, int64_t wait_ms)
{
    return db_run(db, arena, SQL_CLICK_RECORD, DB_ARGS(db_int(article_id), db_int(wait_ms)));
}

static enum status read_after(struct redis *redis, struct arena *arena, const char *counted, struct redis_value *out)
{
    struct pipeline pipeline = pipeline_make(arena);
    if (counted)
        pipeline_add(&pipeline, span_of("XTRIM"), span_of(STREAM), span_of("MINID"), span_of(counted));
    pipeline_add(&pipeline, span_of("XRANGE"), span_of(STREAM),
                 span_of(counted ? arena_printf(arena, "(%s", counted) : "-"), span_of("+"), span_of("COUNT"),
                 pipeline_number(&pipeline, CLICKS_PER_BATCH));
    struct redis_value replies;
    const enum status st = redis_run(redis, &pipeline, &replies);
    if (st == ST_OK)
        *out = redis_item(replies, replies.count - 1);
    return st;
}

enum status click_roll_up(struct redis *redis, struct db *db, struct arena *arena, const char *counted,
                          struct click_batch *out)
{
    struct redis_value entries;
    const enum status st = read_after(redis, arena, counted, &entries);
    if (st != ST_OK)
        return st;
    *out = (struct click_batch){ .count = entries.count, .was_all = entries.count < CLICKS_PER_BATCH };
    struct db_array articles = db_array_make(arena, DB_INT);
    struct db_array times = db_array_make(arena, DB_TIME);
    for (size_t i = 0; i < entries.count; i++) {
        struct span id = redis_item(entries.items[i], 0).text; /* its time in milliseconds, a dash and a number */
        int64_t at_ms = 0;
        int64_t article = 0;
        out->last = id.data;
        if (span_to_int(span_cut(&id, "-"), 0, clock_now_ms() + 1000 * DAY, &at_ms) &&
            span_to_int(redis_item(redis_item(entries.items[i], 1), 1).text, 1, INT64_MAX, &article)) {
            db_array_add(&articles, db_int(article));
            db_array_add(&times, db_time(at_ms / 1000));
        }
    }
    if (!articles.count)
        return arena_status(arena);
    return db_run(db, arena, SQL_CLICK_ADD, DB_ARGS(db_array_value(&articles), db_array_value(&times)));
}
