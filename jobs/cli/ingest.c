#include <stdio.h>

#include "jobs/cli/commands.h"
#include "jobs/cli/job_run.h"
#include "jobs/ingest/inbox_worker.h"

static enum status run_round(void *context)
{
    return inbox_worker_run(context);
}

enum status cli_job_ingest(struct cli *cli, const struct job *job)
{
    struct inbox_round round = { cli->db, &cli->settings, job, { 0 } };
    const enum status st = cli_keep_at(job, run_round, &round);
    const struct inbox_totals *totals = &round.totals;
    if (st != ST_OK || cli_option(cli, "quiet"))
        return st;
    if (!cli->json) {
        printf("Took in %zu push%s: %zu new article%s, %zu updated, %zu retracted. %zu failed.\n", totals->pushes,
               totals->pushes == 1 ? "" : "es", totals->added, plural(totals->added), totals->edited, totals->retracted,
               totals->failed);
        return ST_OK;
    }
    struct json_doc doc = json_start();
    json_put_text(&doc, doc.root, "job", "ingest");
    json_put_int(&doc, doc.root, "pushes", (int64_t)totals->pushes);
    json_put_int(&doc, doc.root, "added", (int64_t)totals->added);
    json_put_int(&doc, doc.root, "updated", (int64_t)totals->edited);
    json_put_int(&doc, doc.root, "retracted", (int64_t)totals->retracted);
    json_put_int(&doc, doc.root, "failed", (int64_t)totals->failed);
    return cli_print_json(&doc);
}

static enum status ingest(struct cli *cli)
{
    return cli_run_job(cli, cli_job_ingest);
}

const struct command command_ingest = {
    .name = "ingest",
    .usage = "",
    .summary = "Store what webhooks and WebSub hubs have pushed",
    .needs = NEEDS_DATABASE,
    .run = ingest,
    .options = { JOB_OPTIONS },
};
