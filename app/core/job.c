#include "app/core/job.h"

#include <signal.h>
#include <unistd.h>

#include "app/core/clock.h"

enum { PULSE_EVERY_MS = 30000 };

static volatile sig_atomic_t signalled;

static _Thread_local struct {
    void (*call)(void *context);
    void *context;
    pid_t pid; /* a forked child shares its parent's connections, and must leave them alone */
    int64_t due_ms;
} heart;

void job_set_pulse(void (*pulse)(void *context), void *context)
{
    heart.call = pulse;
    heart.context = context;
    heart.pid = getpid();
    heart.due_ms = clock_ms() + PULSE_EVERY_MS;
}

static void beat_if_due(int64_t now_ms)
{
    if (!heart.call || now_ms < heart.due_ms || heart.pid != getpid())
        return;
    heart.due_ms = now_ms + PULSE_EVERY_MS;
    heart.call(heart.context);
}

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
    const int64_t now_ms = clock_ms();
    if (signalled || now_ms >= job->deadline_ms)
        return false;
    beat_if_due(now_ms);
    return true;
}

void job_rest(const struct job *job, int64_t ms)
{
    const int64_t left = job->deadline_ms - clock_ms();
    if (job_may_continue(job))
        clock_sleep_ms(ms < left ? ms : left);
}

enum status job_repeat(const struct job *job, int64_t rest_ms, enum status (*round)(void *context), void *context)
{
    enum status st = round(context);
    while (st == ST_OK && job->follow) {
        job_rest(job, rest_ms);
        if (!job_may_continue(job))
            break;
        st = round(context);
    }
    return st;
}
