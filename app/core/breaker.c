#include "app/core/breaker.h"

#include "app/core/clock.h"
#include "app/core/log.h"

enum { OPEN_FOR_MS = 5000, PROBE_EVERY_MS = 500, LONGEST_PROBE_MS = 4000 };

/* A time further off than we ever set was left by another boot, and is over. */
static bool is_ahead(int64_t time_ms)
{
    const int64_t left = time_ms ? time_ms - clock_ms() : 0;
    return left > 0 && left <= OPEN_FOR_MS;
}

bool breaker_is_open(const struct breaker *breaker)
{
    return breaker->state && is_ahead(breaker->state->open_until_ms);
}

enum status breaker_check(const struct breaker *breaker)
{
    if (breaker->probing || !breaker_is_open(breaker))
        return ST_OK;
    return status_fail(ST_UNAVAILABLE, "%s has stopped answering", breaker->service);
}

enum status breaker_trip(struct breaker *breaker, enum status st)
{
    struct breaker_state *state = breaker->state;
    if (state && !breaker->probing && !is_ahead(atomic_exchange(&state->open_until_ms, clock_ms() + OPEN_FOR_MS))) {
        state->confirmed = false;
        log_warning("service does not answer", log_text("service", breaker->service), log_cause(st));
    }
    return st;
}

static void run_probe(struct breaker *breaker, enum status (*probe)(void *context), void *context)
{
    struct breaker_state *state = breaker->state;
    breaker->probing = true;
    const bool answers = probe(context) == ST_OK;
    breaker->probing = false;
    state->confirmed = !answers;
    state->probe_at_ms = answers ? 0 : clock_ms() + PROBE_EVERY_MS;
    if (atomic_exchange(&state->open_until_ms, answers ? 0 : clock_ms() + OPEN_FOR_MS) && answers)
        log_info("service answers again", log_text("service", breaker->service));
}

void breaker_tend(struct breaker *breaker, enum status (*probe)(void *context), void *context)
{
    if (!breaker_is_open(breaker))
        return;
    /* The claim is a lease, so a process that dies while probing holds up nobody for long. */
    int64_t due = breaker->state->probe_at_ms;
    if (!is_ahead(due) &&
        atomic_compare_exchange_strong(&breaker->state->probe_at_ms, &due, clock_ms() + LONGEST_PROBE_MS))
        run_probe(breaker, probe, context);
}

void breaker_retry(struct breaker *breaker, enum status (*probe)(void *context), void *context)
{
    if (breaker_is_open(breaker) && !breaker->state->confirmed)
        run_probe(breaker, probe, context);
}
