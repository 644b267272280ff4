#include "jobs/cli/commands.h"
#include "jobs/cli/job_run.h"
#include "jobs/cli/likes.h"

/* Each makes work only for those after it. `index` rolls up the clicks that `rank` reads, and then shows its work. */
static cli_job *const jobs[] = {
    cli_job_errands,
    cli_job_ingest,
    cli_job_thumbs,
    cli_job_prune,
    cli_job_index_if_possible,
    cli_job_likes,
    cli_job_rank,
    cli_job_index_if_possible,
    cli_job_send,
};

static enum status drain(struct cli *cli)
{
    struct job job;
    enum status st = cli_start_job(cli, false, &job);
    if (st != ST_OK)
        return st;
    /* One job's trouble, such as a full disk, must not keep the others from their work. */
    struct status_kept first_failure = { .st = ST_OK };
    for (size_t i = 0; i < COUNT_OF(jobs); i++) {
        st = jobs[i](cli, &job);
        if (first_failure.st == ST_OK)
            first_failure = status_keep(st);
    }
    return status_restore(&first_failure);
}

const struct command command_drain = {
    .name = "drain",
    .usage = "",
    .summary = "Run every job but poll and watch, until nothing is due",
    .needs = NEEDS_DATABASE,
    .run = drain,
    .options = { OPTION_FOR, OPTION_QUIET },
};
