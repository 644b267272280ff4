#include <stdio.h>

#include "app/core/url.h"
#include "jobs/cli/commands.h"
#include "jobs/cli/job_run.h"
#include "jobs/cli/progress.h"
#include "jobs/fetch/poller.h"

struct polling {
    struct cli *cli;
    struct poll_round round;
    struct progress progress;
    bool quiet;
};

static void show_visit(void *context, const struct visit *visit, const struct visit_outcome *outcome)
{
    struct polling *polling = context;
    if (polling->quiet)
        return;
    struct arena arena = arena_make(MIB);
    const char *url = url_redact(&arena, visit->source.url);
    if (polling->cli->json) {
        struct json_doc doc = json_start();
        json_put_id(&doc, doc.root, "source_id", visit->source.id);
        json_put_text(&doc, doc.root, "feed_url", url);
        json_put_bool(&doc, doc.root, "ok", outcome->kind != VISIT_FAILED);
        json_put_text(&doc, doc.root, "result", outcome->result);
        json_put_int(&doc, doc.root, "added", (int64_t)outcome->added);
        json_put_int(&doc, doc.root, "updated", (int64_t)outcome->edited);
        progress_clear(&polling->progress);
        cli_print_json(&doc);
    } else if (url && (outcome->kind == VISIT_FAILED || outcome->has_failed_link || polling->round.job->follow)) {
        progress_clear(&polling->progress);
        printf("%s: %s\n", url, outcome->result);
    }
    fflush(stdout);
    arena_free(&arena);
    progress_show(&polling->progress, polling->round.totals.polled, polling->round.totals.due);
}

static void show_totals(const struct poll_totals *totals)
{
    if (!totals->polled)
        puts("No source was due.");
    else
        printf("Polled %zu source%s: %zu unchanged, %zu failed. %zu new article%s, %zu updated.\n", totals->polled,
               plural(totals->polled), totals->unchanged, totals->failed, totals->added, plural(totals->added),
               totals->edited);
    if (totals->held)
        printf("Left out %zu whose server asked us to wait.\n", totals->held);
}

static enum status run_round(void *context)
{
    return poller_run(context);
}

static enum status read_filter(struct cli *cli, struct poll_filter *out)
{
    const char *given = cli_option(cli, "tier");
    enum tier tier = TIER_HIGH;
    if (given && !tier_parse(given, &tier))
        return cli_blame_call(cli, status_fail(ST_INVALID, "--tier is high, medium or low, not \"%s\"", given));
    *out = (struct poll_filter){ .tier = given ? tier_name(tier) : NULL, .force = cli_option(cli, "force") != NULL };
    return cli_option_int(cli, "publisher", 1, INT64_MAX, &out->publisher_id);
}

static enum status poll_as_asked(struct cli *cli, const struct job *job)
{
    struct polling polling = {
        .cli = cli,
        .round = { .db = cli->db, .settings = &cli->settings, .job = job, .on_visit = show_visit },
        .progress = progress_start(job->follow ? NULL : "Polling", true),
        .quiet = cli_option(cli, "quiet") != NULL,
    };
    polling.round.context = &polling;
    enum status st = read_filter(cli, &polling.round.filter);
    if (st == ST_OK)
        st = cli_keep_at(job, run_round, &polling.round);
    progress_clear(&polling.progress);
    if (st == ST_OK && !cli->json && !polling.quiet)
        show_totals(&polling.round.totals);
    return st;
}

static enum status poll_sources(struct cli *cli)
{
    const enum status st = read_filter(cli, &(struct poll_filter){ 0 }); /* a wrong call is no failure of the job */
    return st == ST_OK ? cli_run_job(cli, poll_as_asked) : st;
}

const struct command command_poll = {
    .name = "poll",
    .usage = "",
    .summary = "Fetch the sources that are due",
    .needs = NEEDS_DATABASE,
    .run = poll_sources,
    .options = {
        { "tier", "TIER", "only high, medium or low; low includes dormant sources" },
        { "publisher", "ID", "only this publisher's" },
        { "force", NULL, "whether due or not; a server's Retry-After still holds" },
        JOB_OPTIONS,
    },
};
