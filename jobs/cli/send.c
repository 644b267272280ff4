#include "jobs/cli/commands.h"
#include "jobs/cli/job_options.h"

enum status cli_job_send(struct cli *cli, const struct job *job)
{
    return cli && job ? ST_OK : ST_FAILED;
}

static enum status run_send(struct cli *cli)
{
    return cli_run_job(cli, cli_job_send);
}

const struct command command_send = {
    .name = "send",
    .usage = "",
    .summary = "Not built yet",
    .needs = NEEDS_DATABASE,
    .run = run_send,
    .options = { JOB_OPTIONS },
};
