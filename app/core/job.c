#include "app/core/job.h"

#include <signal.h>

#include "app/core/clock.h"

static volatile sig_atomic_t signalled;

static void on_signal(int number)
{
    (void)number;
    signalled = true;
}

struct job job_start(bool follow, int64_t seconds)
{
    static const int stop_signals[] = { SIGTERM, SIGINT, SIGHUP };
    for (size_t i = 0; i < COUNT_OF(stop_signals); i++) {
        /* A second Ctrl-C ends the process at once. */
        const struct sigaction action = { .sa_handler = on_signal,
                                          .sa_flags = stop_signals[i] == SIGINT ? (int)SA_RESETHAND : 0 };
        sigaction(stop_signals[i], &action, NULL);
    }
    signal(SIGPIPE, SIG_IGN);
    return (struct job){ .follow = follow, .deadline_ms = seconds ? clock_ms() + 1000 * seconds : INT64_MAX };
}

bool job_was_signalled(void)
{
    return signalled;
}

bool job_may_continue(const struct job *job)
{
    return !signalled && clock_ms() < job->deadline_ms;
}

void job_rest(const struct job *job, int64_t ms)
{
    const int64_t left = job->deadline_ms - clock_ms();
    if (!signalled)
        clock_sleep_ms(ms < left ? ms : left);
}
