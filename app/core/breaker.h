/* breaker.h - a circuit breaker: once a service has failed, a machine's processes stop waiting for it.
 *
 * It stays open until a probe succeeds. One process at a time probes, after its own client has been answered, so a
 * request waits for a probe only when it would otherwise fail. */
#ifndef TIDINGS_CORE_BREAKER_H
#define TIDINGS_CORE_BREAKER_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

#include "app/core/status.h"

/* Lives in shared memory. All zero is closed. */
struct breaker_state {
    atomic_bool open;
    atomic_bool confirmed; /* by a probe; until then the failure may have been a hiccup */
    _Atomic int64_t probe_at_ms;
    _Atomic int64_t outage_ended_ms; /* by clock_now_ms(): when it last closed after being confirmed */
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

/* For a request that has nowhere else to turn: probes now, unless another probe has just failed or is under way. */
void breaker_retry(struct breaker *breaker, enum status (*probe)(void *context), void *context);

#endif
