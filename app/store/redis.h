/* redis.h - a deployment's master, or one of its replicas: found by the settings or through Sentinel, connected on
 * first use, and found anew after any failure. */
#ifndef TIDINGS_STORE_REDIS_H
#define TIDINGS_STORE_REDIS_H

#include "app/core/breaker.h"
#include "app/core/settings.h"
#include "app/store/redis_link.h"

enum redis_role { REDIS_MASTER, REDIS_REPLICA };

struct redis;

struct redis_options {
    const struct redis_settings *settings;
    enum redis_role role;
    int64_t timeout_ms;
    struct breaker_state *breaker; /* or NULL */
};

/* It lives in `arena`, and makes no connection yet. *out is NULL if the settings name no server for the role. */
enum status redis_create(struct arena *arena, struct redis_options options, struct redis **out);
void redis_close(struct redis *redis);

/* As redis_link_run(). ST_UNAVAILABLE at once while its breaker is open, or if `redis` is NULL.
 * Commands that got no answer may have run, and those sent to a server that was restarting may run twice. */
enum status redis_run(struct redis *redis, struct pipeline *pipeline, struct redis_value *out);

/* Whether its last redis_run() failed. */
bool redis_has_failed(const struct redis *redis);

/* breaker_tend() and breaker_retry(). */
void redis_tend(struct redis *redis);
void redis_retry(struct redis *redis);

#endif
