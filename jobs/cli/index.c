#include <stdio.h>

#include "jobs/cli/commands.h"
#include "jobs/cli/job_run.h"
#include "jobs/cli/progress.h"
#include "jobs/index/indexer.h"

enum { REDIS_TIMEOUT_MS = 2000 };

enum index_mode {
    INDEX_CHANGES,
    INDEX_ANEW,
    INDEX_IF_POSSIBLE,
};

struct indexing {
    struct index_round round;
    struct progress progress;
};

static void show_batch(void *context)
{
    struct indexing *indexing = context;
    const struct index_totals *totals = &indexing->round.totals;
    progress_show(&indexing->progress, totals->views_filled, totals->views_filled + totals->views_pending);
}

static enum status run_round(void *context)
{
    return indexer_run(context);
}

static enum status report(const struct cli *cli, const struct index_round *round)
{
    const struct index_totals *totals = &round->totals;
    if (cli->json) {
        struct json_doc doc = json_start();
        json_put_text(&doc, doc.root, "job", "index");
        json_put_int(&doc, doc.root, "articles", (int64_t)totals->articles);
        json_put_int(&doc, doc.root, "views_filled", (int64_t)totals->views_filled);
        json_put_int(&doc, doc.root, "clicks", (int64_t)totals->clicks);
        json_put_int(&doc, doc.root, "searchable", (int64_t)totals->searchable);
        json_put_bool(&doc, doc.root, "rebuilt", totals->rebuilds > 0);
        return cli_print_json(&doc);
    }
    printf("Indexed %zu article%s for search. ", totals->searchable, plural(totals->searchable));
    if (!round->redis)
        puts("No Redis is set, so there are no feeds to keep.");
    else
        printf("%s %zu feed%s, updated %zu article%s and counted %zu click%s.\n",
               totals->rebuilds ? "Rebuilt" : "Filled", totals->views_filled, plural(totals->views_filled),
               totals->articles, plural(totals->articles), totals->clicks, plural(totals->clicks));
    return ST_OK;
}

static enum status run_index(struct cli *cli, const struct job *job, enum index_mode mode)
{
    struct indexing indexing = {
        .round = { cli->db, NULL, cli->settings.redis.deployment, job, mode == INDEX_ANEW, .on_batch = show_batch },
        .progress = progress_start(job->follow ? NULL : "Filling feeds", true),
    };
    indexing.round.context = &indexing;
    const struct redis_options options = { &cli->settings.redis, REDIS_MASTER, REDIS_TIMEOUT_MS, NULL };
    enum status st = redis_create(cli->arena, options, &indexing.round.redis);
    if (st == ST_OK)
        st = cli_keep_at(job, run_round, &indexing.round);
    if (st == ST_UNAVAILABLE && mode == INDEX_IF_POSSIBLE && indexing.round.redis &&
        redis_has_failed(indexing.round.redis)) {
        log_warning("Redis was left as it is", log_cause(st));
        st = ST_OK;
    }
    redis_close(indexing.round.redis);
    progress_clear(&indexing.progress);
    if (!job->follow)
        cli_expire_pages(cli);
    return st == ST_OK && !cli_option(cli, "quiet") ? report(cli, &indexing.round) : st;
}

static enum status index_as_asked(struct cli *cli, const struct job *job)
{
    return run_index(cli, job, cli_option(cli, "rebuild") ? INDEX_ANEW : INDEX_CHANGES);
}

static enum status index_articles(struct cli *cli)
{
    return cli_run_job(cli, index_as_asked);
}

enum status cli_job_index_if_possible(struct cli *cli, const struct job *job)
{
    return run_index(cli, job, INDEX_IF_POSSIBLE);
}

const struct command command_index = {
    .name = "index",
    .usage = "",
    .summary = "Bring search and the feeds in Redis up to date, and roll up clicks",
    .needs = NEEDS_DATABASE,
    .run = index_articles,
    .options = { { "rebuild", NULL, "build them anew; PostgreSQL answers for each until it is ready" }, JOB_OPTIONS },
};
