/* job.h - when a job should stop: at SIGTERM, SIGINT or SIGHUP, or when its time is spent. */
#ifndef TIDINGS_CORE_JOB_H
#define TIDINGS_CORE_JOB_H

#include <stdint.h>

#include "app/core/status.h"

struct job {
    bool follow;         /* stay and wait for more work */
    int64_t deadline_ms; /* on clock_ms() */
};

/* Takes over the stop signals. `seconds` is 0 for no time limit. */
struct job job_start(bool follow, int64_t seconds);

/* Once false, a job takes no new work. It finishes what it has, unless it was also signalled. */
bool job_may_continue(const struct job *job);
bool job_was_signalled(void);

/* From now on job_may_continue() and job_rest() call `pulse` every half minute, in this process and thread alone. So a
 * job that hangs falls silent, as one that has died does. It may be called in a transaction. */
void job_set_pulse(void (*pulse)(void *context), void *context);

/* Sleeps, but not past the job's end. */
void job_rest(const struct job *job, int64_t ms);

/* Runs `round` once; and for a job that follows, again after each rest, until it fails or the job ends. */
enum status job_repeat(const struct job *job, int64_t rest_ms, enum status (*round)(void *context), void *context);

#endif
