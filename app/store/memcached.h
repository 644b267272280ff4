/* memcached.h - a pool of memcached servers, chosen by consistent hashing.
 *
 * Each server has a circuit breaker, and one that is open is out of the ring for all of the machine's processes: its
 * keys go to the others, and no other key moves. A server that comes back may hold old values, so a value must carry
 * its own age. Every function takes a NULL pool, which is always ST_UNAVAILABLE. */
#ifndef TIDINGS_STORE_MEMCACHED_H
#define TIDINGS_STORE_MEMCACHED_H

#include "app/core/shared.h"

struct memcached;

/* It lives in `arena`, and makes no connection yet. *out is NULL if the settings name no server. */
enum status memcached_pool_create(struct arena *arena, const struct memcached_settings *settings, struct shared *shared,
                                  struct memcached **out);
void memcached_pool_close(struct memcached *pool);

/* ST_NOT_FOUND if there is no such key. */
enum status memcached_pool_get(struct memcached *pool, struct arena *arena, const char *key, struct span *out);
enum status memcached_pool_set(struct memcached *pool, const char *key, struct span value, int64_t seconds);

/* Makes the key, empty. ST_CONFLICT if it is there already. */
enum status memcached_pool_claim(struct memcached *pool, const char *key, int64_t seconds);
enum status memcached_pool_delete(struct memcached *pool, const char *key);

struct memcached_item {
    struct span key;
    struct span value; /* `data` is NULL if there is none */
};

/* Fills in the values, in one round trip to each server. A key must be there only once. */
enum status memcached_pool_get_many(struct memcached *pool, struct arena *arena, struct memcached_item *items,
                                    size_t count);

/* Sends them together and waits for no answer. From then on the pool hears no answer to any write, so a process that
 * uses this has no use for memcached_pool_claim(). */
enum status memcached_pool_set_many(struct memcached *pool, const struct memcached_item *items, size_t count,
                                    int64_t seconds);

/* breaker_tend(), for each server. */
void memcached_pool_tend(struct memcached *pool);

#endif
