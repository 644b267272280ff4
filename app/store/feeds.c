#include "app/store/feeds.h"

/* A replica that is cut off from its master goes on answering, and the master is the cheap way to do better. */
enum { LONGEST_REPLICA_LAG_MS = 30000 };

/* One question, and how each kind of store is asked it. */
struct question {
    enum status (*ask_redis)(const struct question *question, struct feed_cache cache);
    enum status (*ask_postgres)(const struct question *question, struct db *db);
    struct arena *arena;
    const struct page_query *query;
    void *answer;
};

static bool answered(enum status st, enum counter store)
{
    if (st == ST_OK)
        metrics_count(store, 1);
    return st == ST_OK;
}

static bool redis_answers(const struct stores *stores, const struct question *question, struct feed_cache cache)
{
    const enum counter store = cache.redis == stores->redis_master ? COUNT_READS_REDIS : COUNT_READS_REDIS_REPLICA;
    return cache.redis && answered(question->ask_redis(question, cache), store);
}

static bool last_resort_answers(const struct stores *stores, const struct question *question, struct redis *redis)
{
    redis_retry(redis);
    return redis_answers(stores, question, (struct feed_cache){ redis, .take_edge = true });
}

/* While a Redis was out, readers saw newer things elsewhere, so it must have caught up before they see it again. */
static int64_t oldest_believed_ms(const struct breaker_state *breaker, int64_t lag_ms)
{
    const int64_t now_ms = clock_now_ms();
    const int64_t outage_ended_ms = breaker->outage_ended_ms;
    return outage_ended_ms > now_ms - lag_ms ? outage_ended_ms : now_ms - lag_ms;
}

static bool current_redis_answers(const struct stores *stores, const struct question *question)
{
    const int64_t lag_ms = stores->settings->redis.max_lag_ms;
    const int64_t replica_lag_ms = lag_ms < LONGEST_REPLICA_LAG_MS ? lag_ms : LONGEST_REPLICA_LAG_MS;
    const struct feed_cache replica = { stores->redis_replica, .oldest_ms = oldest_believed_ms(
                                                                   &stores->shared->redis_replica, replica_lag_ms) };
    const struct feed_cache master = { stores->redis_master, oldest_believed_ms(&stores->shared->redis_master, lag_ms),
                                       .takes_clicks = true };
    return redis_answers(stores, question, replica) || redis_answers(stores, question, master);
}

/* What a replica does not have may only be on its way there. */
static bool replica_answers(const struct stores *stores, const struct question *question)
{
    return stores->replica && answered(question->ask_postgres(question, stores->replica), COUNT_READS_REPLICA);
}

static enum status ask(struct stores *stores, const struct question *question)
{
    if (current_redis_answers(stores, question) || replica_answers(stores, question))
        return ST_OK;
    db_retry(stores->primary);
    const enum status st = question->ask_postgres(question, stores->primary);
    if (answered(st, COUNT_READS_PRIMARY) || st != ST_UNAVAILABLE)
        return st;

    const struct status_kept failure = status_keep(st);
    if (stores->replica)
        db_retry(stores->replica);
    if (replica_answers(stores, question) || last_resort_answers(stores, question, stores->redis_master) ||
        last_resort_answers(stores, question, stores->redis_replica))
        return ST_OK;
    return status_restore(&failure);
}

static enum status page_from_redis(const struct question *question, struct feed_cache cache)
{
    return feed_cache_page(cache, question->arena, question->query, question->answer);
}

static enum status page_from_postgres(const struct question *question, struct db *db)
{
    return article_page(db, question->arena, question->query, question->answer);
}

enum status feeds_page(struct stores *stores, struct arena *arena, const struct page_query *query,
                       struct article_page *out)
{
    return ask(stores, &(struct question){ page_from_redis, page_from_postgres, arena, .query = query, .answer = out });
}

static enum status link_from_redis(const struct question *question, struct feed_cache cache)
{
    return feed_cache_link(cache, question->arena, question->answer);
}

static enum status link_from_postgres(const struct question *question, struct db *db)
{
    struct link_query *query = question->answer;
    return article_url(db, question->arena, query->id, &query->url);
}

enum status feeds_link(struct stores *stores, struct arena *arena, struct link_query *query)
{
    return ask(stores, &(struct question){ link_from_redis, link_from_postgres, arena, .answer = query });
}

static enum status views_from_redis(const struct question *question, struct feed_cache cache)
{
    return feed_cache_views(cache, question->arena, question->answer);
}

static enum status views_from_postgres(const struct question *question, struct db *db)
{
    return view_names(db, question->arena, question->answer);
}

enum status feeds_views(struct stores *stores, struct text_list *out)
{
    enum status st = ST_OK;
    if (!stores_is_fresh(stores, stores->views.made_ms)) {
        const int64_t now_ms = clock_now_ms();
        struct arena arena = arena_make(stores->views.arena.limit);
        struct text_list names = { 0 };
        st = ask(stores, &(struct question){ views_from_redis, views_from_postgres, &arena, .answer = &names });
        arena_free(st == ST_OK ? &stores->views.arena : &arena);
        if (st == ST_OK) {
            stores->views.arena = arena;
            stores->views.names = names;
        }
        if (st == ST_OK || stores->views.made_ms) { /* in an outage the old list will do */
            stores->views.made_ms = now_ms;
            st = ST_OK;
        }
    }
    *out = stores->views.names;
    return st;
}
