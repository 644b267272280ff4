#include "jobs/cli/commands.h"
#include "jobs/cli/job_options.h"

enum status cli_job_errands(struct cli *cli, const struct job *job)
{
    return cli && job ? ST_OK : ST_FAILED;
}

static enum status run_errands(struct cli *cli)
{
    return cli_run_job(cli, cli_job_errands);
}

const struct command command_errands = {
    .name = "errands",
    .usage = "",
    .summary = "Not built yet",
    .needs = NEEDS_DATABASE,
    .run = run_errands,
    .options = { JOB_OPTIONS },
};
