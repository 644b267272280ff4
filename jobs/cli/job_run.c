#include "jobs/cli/job_run.h"

#include <stdio.h>

#include "app/core/shared.h"
#include "app/core/utf8.h"
#include "app/store/heartbeat.h"
#include "app/store/job_counters.h"

enum { FIRST_PAUSE_MS = 250, LONGEST_PAUSE_MS = 1000, LOG_EVERY_MS = 60000, LAST_WORDS_MS = 1000 };

/* Which of heartbeat_jobs this command does. They are neighbours in that list. */
static struct text_list jobs_of(const struct cli *cli)
{
    const char *command = cli->command->name;
    const char *tier = text_equal(command, "poll") ? cli_option(cli, "tier") : NULL;
    struct text_list jobs = { NULL, 0 };
    for (size_t i = 0; cli->db && i < heartbeat_jobs.count; i++) {
        struct span its_tier = span_of(heartbeat_jobs.items[i]);
        const bool is_its_command = span_is(span_cut(&its_tier, " "), command);
        if (text_equal(command, "drain") ? its_tier.len : !is_its_command || (tier && !span_is_fold(its_tier, tier)))
            continue;
        jobs.items = jobs.count++ ? jobs.items : &heartbeat_jobs.items[i];
    }
    return jobs;
}

/* A heartbeat that cannot be written must not fail the job, nor take the place of the cause that the job has. */
static void beat(const struct cli *cli, bool starting, enum status outcome)
{
    const struct text_list jobs = jobs_of(cli);
    if (!jobs.count)
        return;
    const struct status_kept failure = status_keep(outcome);
    struct arena arena = arena_make(MIB);
    const char *problem = outcome == ST_OK ? NULL : utf8_line(&arena, span_of(failure.cause), STATUS_CAUSE_SIZE);
    if (starting)
        heartbeat_start(cli->db, &arena, jobs);
    else
        heartbeat_record(cli->db, &arena, jobs, problem);
    status_restore(&failure);
    arena_free(&arena);
}

/* A job that keeps no connection, as `run` does not, makes one when it has something to save. */
static void save_counts(const struct cli *cli)
{
    const struct db_options brief = { .url = cli->settings.database.url,
                                      .name = "tidings",
                                      .connect_timeout_ms = LAST_WORDS_MS,
                                      .statement_timeout_ms = LAST_WORDS_MS };
    struct db *own = NULL;
    if (cli->db)
        job_counters_save(cli->db);
    else if (job_counters_are_unsaved() && db_create(&brief, &own) == ST_OK)
        job_counters_save(own);
    db_close(own);
}

static void pulse(void *cli)
{
    beat(cli, false, ST_OK);
    save_counts(cli);
}

void cli_end_job(const struct cli *cli)
{
    if (cli->db)
        db_set_timeout(cli->db, LAST_WORDS_MS);
    save_counts(cli);
}

enum status cli_start_job(struct cli *cli, bool follow, struct job *out)
{
    int64_t seconds = 0;
    const enum status st = cli_option_int(cli, "for", 1, 365 * DAY, &seconds);
    *out = job_start(follow, seconds);
    if (st == ST_OK) {
        cli->is_job = true;
        beat(cli, true, ST_OK);
        job_set_pulse(pulse, cli);
    }
    return st;
}

enum status cli_run_job(struct cli *cli, cli_job *work)
{
    struct job job;
    enum status st = cli_start_job(cli, cli_option(cli, "follow") != NULL, &job);
    if (st != ST_OK)
        return st;
    st = work(cli, &job);
    if (st != ST_UNAVAILABLE && !job_was_signalled()) /* neither should wait for one more statement */
        beat(cli, false, st);
    return st;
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
