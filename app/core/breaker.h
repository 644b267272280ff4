/* breaker.h - a circuit breaker: once a service has failed, a machine's processes stop waiting for it.
 *
 * No request pays for finding out that the service is back. One process at a time probes it, after its own client has
 * been answered. With no traffic there are no probes, so a breaker also closes by itself after a few seconds. */
#ifndef TIDINGS_CORE_BREAKER_H
#define TIDINGS_CORE_BREAKER_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

#include "app/core/status.h"

/* Lives in shared memory. All zero is closed. */
struct breaker_state {
    _Atomic int64_t open_until_ms;
    _Atomic int64_t probe_at_ms;
    atomic_bool confirmed; /* by a probe; until then the failure may have been a hiccup */
};

/* One process's handle. With no state it never opens, which is what jobs want. */
struct breaker {
    struct breaker_state *state;
    const char *service; /* for the log */
    bool probing;
};

bool breaker_is_open(const struct breaker *breaker);

/* ST_UNAVAILABLE while it is open, except to the process that is probing. */
enum status breaker_check(const struct breaker *breaker);

/* Opens it, for the failure `st`, which it returns. */
enum status breaker_trip(struct breaker *breaker, enum status st);

/* If it is open and a probe is due, runs `probe` and closes it on success. */
void breaker_tend(struct breaker *breaker, enum status (*probe)(void *context), void *context);

/* Probes now, unless the outage is confirmed: for a request that has nowhere else to turn. */
void breaker_retry(struct breaker *breaker, enum status (*probe)(void *context), void *context);

#endif
