/* job_run.h - running a command as a job: its options, its heartbeat, and outlasting an outage. */
#ifndef TIDINGS_CLI_JOB_RUN_H
#define TIDINGS_CLI_JOB_RUN_H

#include "app/core/job.h"
#include "jobs/cli/command.h"

/* clang-format off */
#define OPTION_FOR { "for", "SECONDS", "take no new work after this long" }
#define OPTION_QUIET { "quiet", NULL, "print nothing unless the job itself fails: for cron" }
#define JOB_OPTIONS \
    { "follow", NULL, "stay, and do more as it falls due" }, \
    OPTION_FOR, \
    OPTION_QUIET
/* clang-format on */

/* Reads --for, and starts the job's heartbeat. */
enum status cli_start_job(struct cli *cli, bool follow, struct job *out);

/* Saves what it has counted since its last heartbeat, without waiting long for the database. */
void cli_end_job(const struct cli *cli);

/* Each does what is due, and stays if the job follows. Unless --quiet, it ends with one line of what it did. */
typedef enum status cli_job(struct cli *cli, const struct job *job);
cli_job cli_job_ingest, cli_job_thumbs, cli_job_rank, cli_job_prune, cli_job_send, cli_job_errands;

/* As `index`, but it passes by a Redis that is down: readers go without it, and its outbox waits. */
cli_job cli_job_index_if_possible;

/* The whole of a command with JOB_OPTIONS. */
enum status cli_run_job(struct cli *cli, cli_job *work);

/* Runs `round` once. A job that follows outlasts an outage: it logs ST_UNAVAILABLE, waits, and runs `round` again. */
enum status cli_keep_at(const struct job *job, enum status (*round)(void *context), void *context);

/* Whoever runs a job by hand looks at the site next, and should not be shown a page from before. */
void cli_expire_pages(const struct cli *cli);

#endif
