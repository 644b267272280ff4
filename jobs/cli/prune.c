#include <inttypes.h>
#include <stdio.h>

#include "jobs/cli/commands.h"
#include "jobs/cli/job_run.h"
#include "jobs/prune/pruner.h"

static enum status run_round(void *context)
{
    return pruner_run(context);
}

enum status cli_job_prune(struct cli *cli, const struct job *job)
{
    struct prune_round round = { cli->db, &cli->settings, job, { 0 } };
    const enum status st = cli_keep_at(job, run_round, &round);
    const struct prune_totals *totals = &round.totals;
    if (st != ST_OK || cli_option(cli, "quiet"))
        return st;
    if (!cli->json) {
        printf("Pruned %" PRId64 " old articles, %" PRId64 " of blocked domains, %" PRId64 " pictures, %" PRId64
               " profiles and %" PRId64 " finished tasks.\n",
               totals->articles, totals->taken_down, totals->pictures, totals->profiles, totals->tasks);
        return ST_OK;
    }
    struct json_doc doc = json_start();
    json_put_text(&doc, doc.root, "job", "prune");
    json_put_int(&doc, doc.root, "articles", totals->articles);
    json_put_int(&doc, doc.root, "taken_down", totals->taken_down);
    json_put_int(&doc, doc.root, "pictures", totals->pictures);
    json_put_int(&doc, doc.root, "profiles", totals->profiles);
    json_put_int(&doc, doc.root, "tasks", totals->tasks);
    return cli_print_json(&doc);
}

static enum status prune(struct cli *cli)
{
    return cli_run_job(cli, cli_job_prune);
}

const struct command command_prune = {
    .name = "prune",
    .usage = "",
    .summary = "Remove old articles and tasks, and keep pictures within their budget",
    .needs = NEEDS_DATABASE,
    .run = prune,
    .options = { JOB_OPTIONS },
};
