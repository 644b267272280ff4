#include "jobs/errands/errands.h"

#include <inttypes.h>
#include <stdio.h>

#include "jobs/cli/commands.h"
#include "jobs/cli/job_run.h"

static enum status run_round(void *round)
{
    return errands_run(round);
}

enum status cli_job_errands(struct cli *cli, const struct job *job)
{
    struct errand_round round = { cli->db, &cli->settings, job, 0, 0 };
    const enum status st = cli_keep_at(job, run_round, &round);
    if (st != ST_OK || cli_option(cli, "quiet"))
        return st;
    if (!cli->json) {
        printf("Errands: %" PRId64 " done, %" PRId64 " failed.\n", round.done, round.failed);
        return ST_OK;
    }
    struct json_doc doc = json_start();
    json_put_text(&doc, doc.root, "job", "errands");
    json_put_int(&doc, doc.root, "done", round.done);
    json_put_int(&doc, doc.root, "failed", round.failed);
    return cli_print_json(&doc);
}

static enum status run_errands(struct cli *cli)
{
    return cli_run_job(cli, cli_job_errands);
}

const struct command command_errands = {
    .name = "errands",
    .usage = "",
    .summary = "Do what the console asks for: previews, imports and long changes",
    .needs = NEEDS_DATABASE,
    .run = run_errands,
    .options = { JOB_OPTIONS },
};
