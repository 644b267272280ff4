#include "jobs/cli/job_options.h"

#include "app/core/shared.h"

enum { FIRST_PAUSE_MS = 250, LONGEST_PAUSE_MS = 1000, LOG_EVERY_MS = 60000 };

enum status cli_start_job(struct cli *cli, bool follow, struct job *out)
{
    int64_t seconds = 0;
    const enum status st = cli_option_int(cli, "for", 1, 365 * DAY, &seconds);
    *out = job_start(follow, seconds);
    return st;
}

enum status cli_run_job(struct cli *cli, cli_job *work)
{
    struct job job;
    const enum status st = cli_start_job(cli, cli_option(cli, "follow") != NULL, &job);
    return st == ST_OK ? work(cli, &job) : st;
}

enum status cli_keep_at(const struct job *job, enum status (*round)(void *context), void *context)
{
    int64_t log_at_ms = 0;
    for (int64_t pause_ms = FIRST_PAUSE_MS;; pause_ms = pause_ms < LONGEST_PAUSE_MS ? 2 * pause_ms : pause_ms) {
        const enum status st = round(context);
        if (st != ST_UNAVAILABLE || !job->follow || !job_may_continue(job))
            return st;
        if (clock_ms() >= log_at_ms) {
            log_error("job interrupted; will keep trying", log_cause(st));
            log_at_ms = clock_ms() + LOG_EVERY_MS;
            pause_ms = FIRST_PAUSE_MS;
        }
        job_rest(job, pause_ms);
        if (job_was_signalled())
            return ST_OK;
    }
}

void cli_expire_pages(const struct cli *cli)
{
    struct shared *shared = shared_open_existing(&cli->settings);
    if (shared)
        shared->pages_after_ms = clock_now_ms();
    shared_close(shared);
}
