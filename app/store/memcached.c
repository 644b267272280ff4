#include "app/store/memcached.h"

#include <assert.h>
#include <libmemcached/memcached.h>
#include <stdlib.h>

#include "app/store/endpoint.h"

enum { MEMCACHED_PORT = 11211 };

struct server {
    struct endpoint endpoint;
    struct breaker breaker;
    int64_t timeout_ms;
};

struct memcached {
    struct server servers[MEMCACHED_SERVERS_MAX];
    size_t count;
    memcached_st *ring; /* of the servers in `members`; NULL until it is needed, and after a failure */
    struct server *members[MEMCACHED_SERVERS_MAX];
    size_t member_count;
};

enum status memcached_pool_create(struct arena *arena, const struct memcached_settings *settings, struct shared *shared,
                                  struct memcached **out)
{
    assert(settings->servers.count <= MEMCACHED_SERVERS_MAX);
    struct memcached *pool = settings->servers.count ? arena_alloc(arena, sizeof *pool) : NULL;
    enum status st = arena_status(arena);
    for (size_t i = 0; pool && st == ST_OK && i < settings->servers.count; i++) {
        struct server *server = &pool->servers[pool->count++];
        const char *place = settings->servers.items[i];
        server->breaker = (struct breaker){ &shared->memcached[i], arena_printf(arena, "memcached %s", place), false };
        server->timeout_ms = settings->timeout_ms;
        st = endpoint_parse(arena, "memcached.servers", place, MEMCACHED_PORT, &server->endpoint);
    }
    *out = pool;
    return st;
}

void memcached_pool_close(struct memcached *pool)
{
    if (pool && pool->ring) {
        memcached_free(pool->ring);
        pool->ring = NULL;
    }
}

static memcached_st *make_ring(struct server *const *servers, size_t count)
{
    memcached_st *ring = memcached_create(NULL);
    if (!ring)
        return NULL;
    memcached_behavior_set(ring, MEMCACHED_BEHAVIOR_KETAMA_WEIGHTED, 1);
    memcached_behavior_set(ring, MEMCACHED_BEHAVIOR_TCP_NODELAY, 1);
    memcached_behavior_set(ring, MEMCACHED_BEHAVIOR_CONNECT_TIMEOUT, (uint64_t)servers[0]->timeout_ms);
    memcached_behavior_set(ring, MEMCACHED_BEHAVIOR_POLL_TIMEOUT, (uint64_t)servers[0]->timeout_ms);
    for (size_t i = 0; i < count; i++) {
        const struct endpoint *endpoint = &servers[i]->endpoint;
        if (!memcached_success(endpoint->port ? memcached_server_add(ring, endpoint->host, (in_port_t)endpoint->port)
                                              : memcached_server_add_unix_socket(ring, endpoint->host))) {
            memcached_free(ring);
            return NULL;
        }
    }
    return ring;
}

/* libmemcached can eject servers too, but each process would pay a timeout to learn of a death, and again at each
 * retry. */
static enum status update_ring(struct memcached *pool)
{
    if (!pool)
        return status_fail(ST_UNAVAILABLE, "no memcached is set");
    size_t count = 0;
    bool changed = false;
    for (size_t i = 0; i < pool->count; i++) {
        if (breaker_is_open(&pool->servers[i].breaker))
            continue;
        changed = changed || pool->members[count] != &pool->servers[i];
        pool->members[count++] = &pool->servers[i];
    }
    if (changed || count != pool->member_count)
        memcached_pool_close(pool);
    pool->member_count = count;
    if (count && !pool->ring)
        pool->ring = make_ring(pool->members, count);
    return pool->ring ? ST_OK : status_fail(ST_UNAVAILABLE, "no memcached server answers");
}

static enum status conclude(struct memcached *pool, const char *key, memcached_return_t code)
{
    if (code == MEMCACHED_SUCCESS)
        return ST_OK;
    if (code == MEMCACHED_NOTFOUND)
        return ST_NOT_FOUND;
    if (code == MEMCACHED_NOTSTORED)
        return ST_CONFLICT;
    const enum status st = status_fail(ST_UNAVAILABLE, "memcached: %s", memcached_strerror(pool->ring, code));
    const uint32_t member = memcached_generate_hash(pool->ring, key, strlen(key));
    if (code != MEMCACHED_E2BIG && member < pool->member_count)
        breaker_trip(&pool->members[member]->breaker, st);
    memcached_pool_close(pool); /* a late answer on its connection would be taken for the next one */
    return st;
}

enum status memcached_pool_get(struct memcached *pool, struct arena *arena, const char *key, struct span *out)
{
    enum status st = update_ring(pool);
    if (st != ST_OK)
        return st;
    size_t len = 0;
    uint32_t flags = 0;
    memcached_return_t code = MEMCACHED_FAILURE;
    char *value = memcached_get(pool->ring, key, strlen(key), &len, &flags, &code);
    st = conclude(pool, key, code);
    if (st == ST_OK) {
        *out = (struct span){ arena_copy(arena, value, len), len };
        st = arena_status(arena);
    }
    free(value);
    return st;
}

enum status memcached_pool_set(struct memcached *pool, const char *key, struct span value, int64_t seconds)
{
    const enum status st = update_ring(pool);
    if (st != ST_OK)
        return st;
    return conclude(pool, key, memcached_set(pool->ring, key, strlen(key), value.data, value.len, seconds, 0));
}

/* As conclude(), for a call that went to several servers. */
static enum status conclude_many(struct memcached *pool, memcached_return_t code)
{
    if (memcached_success(code) || code == MEMCACHED_NOTFOUND)
        return ST_OK;
    const enum status st = status_fail(ST_UNAVAILABLE, "memcached: %s", memcached_strerror(pool->ring, code));
    /* Which one failed is not told. The probes soon bring the others back. */
    for (size_t i = 0; i < pool->member_count; i++)
        breaker_trip(&pool->members[i]->breaker, st);
    memcached_pool_close(pool);
    return st;
}

static memcached_return_t fetch_values(memcached_st *ring, struct arena *arena, struct memcached_item *items,
                                       size_t count)
{
    memcached_result_st storage;
    memcached_result_st *result = memcached_result_create(ring, &storage);
    memcached_return_t code = MEMCACHED_MEMORY_ALLOCATION_FAILURE;
    /* A server answers in the order of asking, so each search starts where the last one ended. */
    for (size_t at = 0; result && memcached_fetch_result(ring, result, &code);) {
        const struct span key = { memcached_result_key_value(result), memcached_result_key_length(result) };
        const size_t len = memcached_result_length(result);
        for (size_t tried = 0; tried < count && !span_equal(items[at].key, key); tried++)
            at = (at + 1) % count;
        if (span_equal(items[at].key, key))
            items[at].value = (struct span){ arena_copy(arena, memcached_result_value(result), len), len };
    }
    memcached_result_free(result);
    return code;
}

enum status memcached_pool_get_many(struct memcached *pool, struct arena *arena, struct memcached_item *items,
                                    size_t count)
{
    const enum status st = update_ring(pool);
    if (st != ST_OK || !count)
        return st;
    const char **keys = arena_alloc_array(arena, count, sizeof *keys);
    size_t *lengths = arena_alloc_array(arena, count, sizeof *lengths);
    if (!keys || !lengths)
        return arena_status(arena);
    for (size_t i = 0; i < count; i++) {
        keys[i] = items[i].key.data;
        lengths[i] = items[i].key.len;
    }
    const memcached_return_t code = memcached_mget(pool->ring, keys, lengths, count);
    return conclude_many(pool, code == MEMCACHED_SUCCESS ? fetch_values(pool->ring, arena, items, count) : code);
}

enum status memcached_pool_set_many(struct memcached *pool, const struct memcached_item *items, size_t count,
                                    int64_t seconds)
{
    const enum status st = update_ring(pool);
    if (st != ST_OK)
        return st;
    if (!memcached_behavior_get(pool->ring, MEMCACHED_BEHAVIOR_BUFFER_REQUESTS)) { /* setting it reconnects */
        memcached_behavior_set(pool->ring, MEMCACHED_BEHAVIOR_BUFFER_REQUESTS, 1);
        memcached_behavior_set(pool->ring, MEMCACHED_BEHAVIOR_NOREPLY, 1);
    }
    memcached_return_t code = MEMCACHED_SUCCESS;
    for (const struct memcached_item *item = items; item < items + count && memcached_success(code); item++)
        code = memcached_set(pool->ring, item->key.data, item->key.len, item->value.data, item->value.len, seconds, 0);
    return conclude_many(pool, memcached_success(code) ? memcached_flush_buffers(pool->ring) : code);
}

enum status memcached_pool_claim(struct memcached *pool, const char *key, int64_t seconds)
{
    const enum status st = update_ring(pool);
    return st == ST_OK ? conclude(pool, key, memcached_add(pool->ring, key, strlen(key), "", 0, seconds, 0)) : st;
}

enum status memcached_pool_delete(struct memcached *pool, const char *key)
{
    const enum status st = update_ring(pool);
    return st == ST_OK ? conclude(pool, key, memcached_delete(pool->ring, key, strlen(key), 0)) : st;
}

static enum status probe(void *context)
{
    struct server *server = context;
    memcached_st *alone = make_ring(&server, 1);
    if (!alone)
        return ST_NO_MEMORY;
    const memcached_return_t code = memcached_delete(alone, "tidings:probe", strlen("tidings:probe"), 0);
    memcached_free(alone);
    return code == MEMCACHED_NOTFOUND || code == MEMCACHED_SUCCESS ? ST_OK : ST_UNAVAILABLE;
}

void memcached_pool_tend(struct memcached *pool)
{
    for (size_t i = 0; pool && i < pool->count; i++)
        breaker_tend(&pool->servers[i].breaker, probe, &pool->servers[i]);
}
