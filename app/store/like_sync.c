#include "app/store/like_sync.h"

#include "app/store/story.h"
#include "like_queries.h"

#define WINDOW (2 * DAY)
#define CLICKS_PER_LIKE 3.0 /* a like says more than a click, which is made before reading */

enum { ROWS_MAX = 200000 };

struct round {
    struct db *news, *likes;
    struct arena *arena;
    struct like_sync *outcome;
};

/* An entity's id is made as an article's url_key is. */
static enum status find_changes(const struct round *round, const struct db_rows *recent, unix_time since,
                                struct db_rows *out)
{
    struct db_array keys = db_array_make(round->arena, DB_FINGERPRINT);
    struct db_array hours = db_array_make(round->arena, DB_TIME);
    struct db_array counts = db_array_make(round->arena, DB_INT);
    for (size_t i = 0; i < recent->count; i++) {
        struct db_row row = db_row_at(recent, i);
        db_array_add(&keys, db_fingerprint(row_fingerprint(&row, "entity")));
        db_array_add(&hours, db_time(row_time(&row, "hour")));
        db_array_add(&counts, db_int(row_int(&row, "likes")));
    }
    return db_query(round->news, round->arena, SQL_LIKE_HOUR_REPLACE,
                    DB_ARGS(db_array_value(&keys), db_array_value(&hours), db_array_value(&counts), db_time(since)),
                    out);
}

static enum status add_attention(const struct round *round, const struct db_rows *changes)
{
    struct attention *items = arena_alloc_array(round->arena, changes->count, sizeof *items);
    if (!items)
        return arena_status(round->arena);
    for (size_t i = 0; i < changes->count; i++) {
        struct db_row row = db_row_at(changes, i);
        items[i] = (struct attention){ row_int(&row, "article_id"), row_time(&row, "hour"),
                                       CLICKS_PER_LIKE * (double)row_int(&row, "change") };
    }
    return story_add_attention(round->news, round->arena, items, changes->count);
}

static enum status do_round(void *context)
{
    const struct round *round = context;
    enum status st = db_script(round->news, SQL_LIKE_HOUR_LOCK);
    if (st != ST_OK)
        return st;
    const unix_time since = (clock_now() - WINDOW) / HOUR * HOUR;
    struct db_rows recent = { 0 };
    struct db_rows changes = { 0 };
    st = db_query(round->likes, round->arena, LIKE_SQL_RECENT, DB_ARGS(db_time(since), db_int(ROWS_MAX)), &recent);
    round->outcome->likes_failed = st != ST_OK;
    if (st == ST_OK)
        st = find_changes(round, &recent, since, &changes);
    round->outcome->changes = changes.count;
    return st == ST_OK && changes.count ? add_attention(round, &changes) : st;
}

enum status like_sync_run(struct db *news, struct db *likes, struct arena *arena, struct like_sync *out)
{
    *out = (struct like_sync){ 0 };
    return db_transaction(news, do_round, &(struct round){ news, likes, arena, out });
}
