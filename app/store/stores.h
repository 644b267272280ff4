/* stores.h - a web process's connections to everything that holds data. Only the primary is required. */
#ifndef TIDINGS_STORE_STORES_H
#define TIDINGS_STORE_STORES_H

#include <stdlib.h>

#include "app/store/db.h"
#include "app/store/memcached.h"
#include "app/store/redis.h"

/* What the settings do not name is NULL. */
struct stores {
    const struct settings *settings;
    struct shared *shared;
    struct db *primary;
    struct db *replica;
    struct redis *redis_master;
    struct redis *redis_replica;
    struct memcached *memcached;

    struct {
        struct arena arena;
        struct text_list names;
        int64_t made_ms; /* 0 if never */
    } views;             /* kept by feeds_views() */
};

/* Makes no connection, so a program starts while its stores are down, and no worker inherits another's.
 * Call stores_close() whether or not it succeeds. */
enum status stores_create(struct arena *arena, const struct settings *settings, const char *program,
                          struct stores *out);
void stores_close(struct stores *stores);

/* Probes whatever has stopped answering. Call it between requests: it may wait. */
void stores_tend(struct stores *stores);

/* Runs `read` on the replica and, if that fails or finds nothing, on the primary. */
static inline enum status stores_read(struct stores *stores, enum status (*read)(struct db *db, void *context),
                                      void *context)
{
    if (stores->replica && read(stores->replica, context) == ST_OK)
        return ST_OK;
    db_retry(stores->primary);
    return read(stores->primary, context);
}

/* Whether a copy made at `made_ms`, by clock_now_ms(), may still be served as it is. One made in the future came from
 * a machine whose clock is ahead, and must not last for ever. Inline, so that jobs need not link the page caches. */
static inline bool stores_is_fresh(const struct stores *stores, int64_t made_ms)
{
    return made_ms > stores->shared->pages_after_ms &&
           llabs(clock_now_ms() - made_ms) < stores->settings->web.page_ttl_ms;
}

#endif
