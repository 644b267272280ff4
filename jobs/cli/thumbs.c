#include "jobs/cli/commands.h"
#include "jobs/cli/job_options.h"

enum status cli_job_thumbs(struct cli *cli, const struct job *job)
{
    return cli && job ? ST_OK : ST_FAILED;
}

static enum status thumbs(struct cli *cli)
{
    return cli_run_job(cli, cli_job_thumbs);
}

const struct command command_thumbs = {
    .name = "thumbs",
    .usage = "",
    .summary = "Not built yet",
    .needs = NEEDS_DATABASE,
    .run = thumbs,
    .options = { JOB_OPTIONS },
};
