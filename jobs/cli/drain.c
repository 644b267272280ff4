#include "jobs/cli/commands.h"
#include "jobs/cli/job_options.h"

/* Each makes work only for those after it. `index` rolls up the clicks that `rank` reads, and then shows its work. */
static cli_job *const jobs[] = {
    cli_job_errands,           cli_job_ingest, cli_job_thumbs, cli_job_prune, cli_job_index_if_possible, cli_job_rank,
    cli_job_index_if_possible, cli_job_send,
};

static enum status drain(struct cli *cli)
{
    struct job job;
    enum status st = cli_start_job(cli, false, &job);
    for (size_t i = 0; st == ST_OK && i < COUNT_OF(jobs); i++)
        st = jobs[i](cli, &job);
    return st;
}

const struct command command_drain = {
    .name = "drain",
    .usage = "",
    .summary = "Run every job but poll, until nothing is due",
    .needs = NEEDS_DATABASE,
    .run = drain,
    .options = { OPTION_FOR, OPTION_QUIET },
};
