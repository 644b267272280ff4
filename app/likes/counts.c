#include "app/likes/counts.h"

#include <endian.h>

#include "app/core/encoding.h"
#include "app/likes/service.h"

/* memcached's own clock counts whole seconds, so it keeps a value for longer than we will believe it. */
enum { FRESH_MS = 1500, KEPT_SECONDS = 3, KEY_SIZE = 40 };

/* Big-endian. */
struct cached_count {
    uint64_t likes;
    uint64_t read_ms;
};

static struct span key_of(struct arena *arena, struct fingerprint id)
{
    const uint64_t space = htobe64(like_setup()->cache_space);
    for (size_t i = 0; i < sizeof space; i++)
        id.bytes[i] ^= ((const uint8_t *)&space)[i];
    char storage[KEY_SIZE];
    struct buf key = buf_over(storage, sizeof storage);
    buf_add_text(&key, "likes:");
    base64_add(&key, (struct span){ (const char *)id.bytes, sizeof id.bytes }, BASE64_URL);
    return (struct span){ arena_copy(arena, key.data, key.len), key.len };
}

/* One read in the future came from a machine whose clock is ahead, and must not last the longer for it. */
static void take_if_fresh(struct span value, int64_t now_ms, struct like_entity *entity)
{
    struct cached_count cached;
    if (value.len != sizeof cached || !value.data)
        return;
    memcpy(&cached, value.data, sizeof cached);
    const uint64_t age_ms = (uint64_t)now_ms - be64toh(cached.read_ms);
    entity->counted = age_ms < FRESH_MS || -age_ms < FRESH_MS;
    entity->likes = entity->counted ? (int64_t)be64toh(cached.likes) : 0;
}

static void keep(struct request *req, struct memcached_item *items, struct like_entity *const *entities, size_t count,
                 int64_t read_ms)
{
    struct cached_count *values = arena_alloc_array(req->arena, count, sizeof *values);
    for (size_t i = 0; values && i < count; i++) {
        values[i] = (struct cached_count){ htobe64((uint64_t)entities[i]->likes), htobe64((uint64_t)read_ms) };
        items[i].value = (struct span){ (const char *)&values[i], sizeof values[i] };
    }
    if (values)
        memcached_pool_set_many(req->stores->memcached, items, count, KEPT_SECONDS);
}

enum status counts_read(struct request *req, struct fingerprint voter, struct like_entity *const *entities,
                        size_t count)
{
    struct memcached_item *items = arena_alloc_array(req->arena, count, sizeof *items);
    struct like_entity **missed = arena_alloc_array(req->arena, count, sizeof(struct like_entity *));
    for (size_t i = 0; items && i < count; i++)
        items[i].key = key_of(req->arena, entities[i]->id);
    if (!items || !missed || req->arena->failed)
        return arena_status(req->arena);
    memcached_pool_get_many(req->stores->memcached, req->arena, items, count); /* a failure is so many misses */

    const int64_t now_ms = clock_now_ms();
    size_t miss_count = 0;
    for (size_t i = 0; i < count; i++) {
        take_if_fresh(items[i].value, now_ms, entities[i]);
        if (!entities[i]->counted) {
            items[miss_count] = items[i];
            missed[miss_count++] = entities[i];
        }
    }
    metrics_count(COUNT_CACHE_HITS, count - miss_count);
    metrics_count(COUNT_CACHE_MISSES, miss_count);
    if (!miss_count && !fingerprint_is_set(voter))
        return ST_OK;
    metrics_count(COUNT_DATABASE_READS, 1);
    db_retry(req->stores->primary);
    const enum status st = like_read(req->stores->primary, req->arena, voter, entities, count);
    if (st == ST_OK && miss_count)
        keep(req, items, missed, miss_count, now_ms);
    return st;
}
