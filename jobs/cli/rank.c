#include <stdio.h>

#include "jobs/cli/commands.h"
#include "jobs/cli/job_run.h"
#include "jobs/cli/progress.h"
#include "jobs/rank/story_job.h"
#include "jobs/topics/retrain.h"

enum { REST_MS = 5000 }; /* each round may publish an edition of every view, which is then kept for hours */

struct ranker {
    struct cli *cli;
    const struct job *job;
    struct gathering gathering;
    struct story_totals stories;
    struct retrain_totals topics;
    struct progress progress;
};

static void show_progress(struct ranker *ranker)
{
    const struct queue_depth *depths = NULL;
    size_t count = 0;
    const size_t done = ranker->stories.tasks;
    if (queue_depths(ranker->cli->db, ranker->cli->arena, &depths, &count) != ST_OK)
        return;
    for (size_t i = 0; i < count; i++)
        if (text_equal(depths[i].name, story_queue.name))
            progress_show(&ranker->progress, done, done + (size_t)depths[i].waiting);
}

static enum status do_stories(struct ranker *ranker)
{
    enum status st = ST_OK;
    for (bool more = true; st == ST_OK && more && job_may_continue(ranker->job);) {
        st = story_job_step(ranker->cli->db, &ranker->gathering, &ranker->stories, &more);
        if (more && ranker->progress.label)
            show_progress(ranker);
    }
    return st;
}

/* Stories go first, as training may take long; and again if a rule has changed any article. */
static enum status do_round(void *context)
{
    struct ranker *ranker = context;
    const size_t changed_before = ranker->topics.articles;
    enum status st = do_stories(ranker);
    if (st == ST_OK)
        st = topics_retrain(ranker->cli->db, &ranker->cli->settings, ranker->job, &ranker->topics);
    return st == ST_OK && ranker->topics.articles != changed_before ? do_stories(ranker) : st;
}

static enum status do_rounds(void *context)
{
    struct ranker *ranker = context;
    return job_repeat(ranker->job, REST_MS, do_round, ranker);
}

static enum status report(const struct ranker *ranker)
{
    const struct story_totals *stories = &ranker->stories;
    const struct retrain_totals *topics = &ranker->topics;
    if (!ranker->cli->json) {
        printf("Clustered %zu article%s with %zu merge%s, ranked %zu stor%s, trained %zu model%s and reclassified %zu "
               "article%s.\n",
               stories->articles, plural(stories->articles), stories->merges, plural(stories->merges), stories->stories,
               stories->stories == 1 ? "y" : "ies", topics->models, plural(topics->models), topics->articles,
               plural(topics->articles));
        return ST_OK;
    }
    struct json_doc doc = json_start();
    json_put_text(&doc, doc.root, "job", "rank");
    json_put_int(&doc, doc.root, "articles", (int64_t)stories->articles);
    json_put_int(&doc, doc.root, "merges", (int64_t)stories->merges);
    json_put_int(&doc, doc.root, "stories", (int64_t)stories->stories);
    json_put_int(&doc, doc.root, "models", (int64_t)topics->models);
    json_put_int(&doc, doc.root, "reclassified", (int64_t)topics->articles);
    return cli_print_json(&doc);
}

enum status cli_job_rank(struct cli *cli, const struct job *job)
{
    struct ranker ranker = {
        .cli = cli,
        .job = job,
        .gathering.window = cli->settings.rank.story_days * DAY,
        .progress = progress_start(job->follow ? NULL : "Clustering batches", true),
    };
    const enum status st = cli_keep_at(job, do_rounds, &ranker);
    gathering_forget(&ranker.gathering);
    progress_clear(&ranker.progress);
    if (!job->follow)
        cli_expire_pages(cli);
    return st == ST_OK && !cli_option(cli, "quiet") ? report(&ranker) : st;
}

static enum status rank(struct cli *cli)
{
    return cli_run_job(cli, cli_job_rank);
}

const struct command command_rank = {
    .name = "rank",
    .usage = "",
    .summary = "Gather new articles into stories, rank the stories, and retrain the categories",
    .needs = NEEDS_DATABASE,
    .run = rank,
    .options = { JOB_OPTIONS },
};
