#include "app/store/stores.h"

#define VIEWS_MEMORY (16 * MIB)

static enum status create_databases(struct stores *stores, const char *program)
{
    const struct database_settings *settings = &stores->settings->database;
    struct db_options options = {
        .url = settings->url,
        .name = program,
        .connect_timeout_ms = settings->timeout_ms,
        .statement_timeout_ms = settings->timeout_ms,
        .breaker = { &stores->shared->primary, "PostgreSQL", false },
    };
    enum status st = db_create(&options, &stores->primary);
    if (st != ST_OK || !settings->read_url)
        return st;
    options.url = settings->read_url;
    options.breaker = (struct breaker){ &stores->shared->replica, "PostgreSQL replica", false };
    options.has_stand_in = true;
    st = db_create(&options, &stores->replica);
    return st == ST_OK ? ST_OK : status_wrap(st, "database.read_url");
}

enum status stores_create(struct arena *arena, const struct settings *settings, const char *program, struct stores *out)
{
    *out = (struct stores){ settings, shared_open(settings), .views.arena = arena_make(VIEWS_MEMORY) };
    if (!out->shared)
        return status_fail(ST_NO_MEMORY, "out of memory");
    const struct redis_settings *redis = &settings->redis;
    const struct redis_options master = { redis, REDIS_MASTER, redis->timeout_ms, &out->shared->redis_master };
    const struct redis_options replica = { redis, REDIS_REPLICA, redis->timeout_ms, &out->shared->redis_replica };
    enum status st = create_databases(out, program);
    if (st == ST_OK)
        st = redis_create(arena, master, &out->redis_master);
    if (st == ST_OK)
        st = redis_create(arena, replica, &out->redis_replica);
    return st == ST_OK ? memcached_pool_create(arena, &settings->memcached, out->shared, &out->memcached) : st;
}

void stores_close(struct stores *stores)
{
    memcached_pool_close(stores->memcached);
    redis_close(stores->redis_replica);
    redis_close(stores->redis_master);
    db_close(stores->replica);
    db_close(stores->primary);
    shared_close(stores->shared);
    arena_free(&stores->views.arena);
}

void stores_tend(struct stores *stores)
{
    memcached_pool_tend(stores->memcached);
    redis_tend(stores->redis_replica);
    redis_tend(stores->redis_master);
    db_tend(stores->replica);
    db_tend(stores->primary);
}
