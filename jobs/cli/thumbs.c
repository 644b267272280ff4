#include <inttypes.h>
#include <stdio.h>

#include "app/core/url.h"
#include "app/store/picture.h"
#include "jobs/cli/commands.h"
#include "jobs/cli/job_run.h"
#include "jobs/cli/progress.h"
#include "jobs/thumbs/worker.h"

enum { PROBLEMS_SHOWN = 50, MOST_PROBLEMS = 10000 };

struct thumbing {
    struct thumbs_round round;
    struct progress progress;
};

static void show_progress(void *context)
{
    struct thumbing *thumbing = context;
    progress_show(&thumbing->progress, thumbing->round.totals.settled, thumbing->round.totals.claimed);
}

static enum status run_round(void *context)
{
    return thumbs_run(context);
}

static enum status report(const struct cli *cli, const struct thumbs_totals *totals)
{
    if (cli->json) {
        struct json_doc doc = json_start();
        json_put_text(&doc, doc.root, "job", "thumbs");
        json_put_int(&doc, doc.root, "pictured", (int64_t)totals->pictured);
        json_put_int(&doc, doc.root, "without_picture", (int64_t)totals->bare);
        json_put_int(&doc, doc.root, "retrying", (int64_t)totals->retrying);
        return cli_print_json(&doc);
    }
    printf("Gave a picture to %zu article%s.", totals->pictured, plural(totals->pictured));
    if (totals->bare || totals->retrying)
        printf(" %zu got none and %zu will be tried again: `tidings thumbs --problems` says why.", totals->bare,
               totals->retrying);
    putchar('\n');
    return ST_OK;
}

static enum status run_thumbs(struct cli *cli, const struct job *job, bool needs_shelf)
{
    struct thumbing thumbing = {
        .round = { cli->db, &cli->settings, job, show_progress, .context = &thumbing },
        .progress = progress_start(job->follow ? NULL : "Making thumbnails", true),
    };
    enum status st = cli_keep_at(job, run_round, &thumbing.round);
    progress_clear(&thumbing.progress);
    if (st != ST_OK && thumbing.round.shelf_failed) {
        st = status_wrap(st, "pictures wait in the queue until they can be stored");
        if (!needs_shelf) {
            log_warning("thumbnails were left for later", log_cause(st));
            st = ST_OK;
        }
    }
    return st == ST_OK && !cli_option(cli, "quiet") ? report(cli, &thumbing.round.totals) : st;
}

/* For `drain`, whose other jobs must not wait for a full disk or for S3. */
enum status cli_job_thumbs(struct cli *cli, const struct job *job)
{
    return run_thumbs(cli, job, false);
}

static enum status thumbs_alone(struct cli *cli, const struct job *job)
{
    int64_t tasks = 0;
    const enum status st = cli_option(cli, "retry") ? picture_retry(cli->db, cli->arena, &tasks) : ST_OK;
    return st == ST_OK ? run_thumbs(cli, job, true) : st;
}

static enum status show_problem(const struct cli *cli, const struct picture_problem *problem)
{
    const char *image_url = problem->image_url ? url_redact(cli->arena, problem->image_url) : NULL;
    if (!cli->json) {
        printf("%" PRId64 "  %s\n    %s%s\n", problem->article_id, problem->url, problem->reason,
               problem->will_retry ? " (will be tried again)" : "");
        return ST_OK;
    }
    struct json_doc doc = json_start();
    json_put_id(&doc, doc.root, "article_id", problem->article_id);
    json_put_text(&doc, doc.root, "url", problem->url);
    json_put_text(&doc, doc.root, "image_url", image_url);
    json_put_text(&doc, doc.root, "reason", problem->reason);
    json_put_time(&doc, doc.root, "retry_at", problem->will_retry ? problem->at : TIME_NONE);
    return cli_print_json(&doc);
}

static enum status show_problems(struct cli *cli)
{
    int64_t most = PROBLEMS_SHOWN;
    const struct picture_problem *problems = NULL;
    size_t count = 0;
    enum status st = cli_option_int(cli, "limit", 1, MOST_PROBLEMS, &most);
    if (st == ST_OK)
        st = picture_problems(cli->db, cli->arena, most, &problems, &count);
    for (size_t i = 0; st == ST_OK && i < count; i++)
        st = show_problem(cli, &problems[i]);
    if (st == ST_OK && !count && !cli->json)
        puts("No article is known to have missed its picture.");
    return st;
}

static enum status thumbs(struct cli *cli)
{
    if (!cli_option(cli, "problems") && cli_option(cli, "limit"))
        return cli_blame_call(cli, status_fail(ST_INVALID, "--limit goes with --problems"));
    if (cli_option(cli, "problems") && (cli_option(cli, "retry") || cli_option(cli, "follow")))
        return cli_blame_call(cli, status_fail(ST_INVALID, "--problems only lists: leave out --retry and --follow"));
    return cli_option(cli, "problems") ? show_problems(cli) : cli_run_job(cli, thumbs_alone);
}

const struct command command_thumbs = {
    .name = "thumbs",
    .usage = "",
    .summary = "Download articles' pictures and make their thumbnails",
    .needs = NEEDS_DATABASE,
    .run = thumbs,
    .options = {
        { "problems", NULL, "instead, list the latest articles that got no picture, and why" },
        { "limit", "N", "how many of those to list; 50 by default" },
        { "retry", NULL, "first queue all of those again" },
        JOB_OPTIONS,
    },
};
