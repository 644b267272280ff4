#include "app/core/breaker.h"

#include "app/core/clock.h"
#include "app/core/log.h"

enum { PROBE_EVERY_MS = 500, LONGEST_PROBE_MS = 4000 };

bool breaker_is_open(const struct breaker *breaker)
{
    return breaker->state && breaker->state->open;
}

enum status breaker_check(const struct breaker *breaker)
{
    if (breaker->probing || !breaker_is_open(breaker))
        return ST_OK;
    return status_fail(ST_UNAVAILABLE, "%s has stopped answering", breaker->service);
}

enum status breaker_trip(struct breaker *breaker, enum status st)
{
    if (breaker->state && !breaker->probing && !atomic_exchange(&breaker->state->open, true))
        log_warning("service does not answer", log_text("service", breaker->service), log_cause(st));
    return st;
}

/* A time further off than we ever set was left by another boot. */
static bool is_due(int64_t time_ms)
{
    const int64_t left = time_ms - clock_ms();
    return left <= 0 || left > LONGEST_PROBE_MS;
}

static bool run_probe(struct breaker *breaker, enum status (*probe)(void *context), void *context)
{
    struct breaker_state *state = breaker->state;
    breaker->probing = true;
    const bool answers = probe(context) == ST_OK;
    breaker->probing = false;
    if (atomic_exchange(&state->confirmed, !answers && state->open) && answers)
        state->outage_ended_ms = clock_now_ms();
    if (answers && atomic_exchange(&state->open, false))
        log_info("service answers again", log_text("service", breaker->service));
    return answers;
}

void breaker_tend(struct breaker *breaker, enum status (*probe)(void *context), void *context)
{
    if (!breaker_is_open(breaker))
        return;
    /* The claim is a lease, so a process that dies while probing holds up nobody for long. */
    _Atomic int64_t *probe_at_ms = &breaker->state->probe_at_ms;
    int64_t seen = *probe_at_ms;
    if (is_due(seen) && atomic_compare_exchange_strong(probe_at_ms, &seen, clock_ms() + LONGEST_PROBE_MS))
        *probe_at_ms = run_probe(breaker, probe, context) ? 0 : clock_ms() + PROBE_EVERY_MS;
}

/* It leaves the time of the next probe alone, so that a hurried one never takes the place of a patient one. */
void breaker_retry(struct breaker *breaker, enum status (*probe)(void *context), void *context)
{
    if (breaker_is_open(breaker) && (!breaker->state->confirmed || is_due(breaker->state->probe_at_ms)))
        run_probe(breaker, probe, context);
}
