#include "jobs/cli/commands.h"
#include "jobs/cli/job_options.h"

enum status cli_job_rank(struct cli *cli, const struct job *job)
{
    return cli && job ? ST_OK : ST_FAILED;
}

static enum status rank(struct cli *cli)
{
    return cli_run_job(cli, cli_job_rank);
}

const struct command command_rank = {
    .name = "rank",
    .usage = "",
    .summary = "Not built yet",
    .needs = NEEDS_DATABASE,
    .run = rank,
    .options = { JOB_OPTIONS },
};
