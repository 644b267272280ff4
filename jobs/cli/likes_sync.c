/* `tidings likes sync`: the job by which likes count towards trending. Trouble at the Like service never fails it. */
#include <stdio.h>

#include "app/store/like_sync.h"
#include "jobs/cli/likes.h"

#define ROUND_MEMORY (256 * MIB)

enum { CONNECT_TIMEOUT_MS = 2000, READ_TIMEOUT_MS = 20000, REST_MS = 60000 };

struct syncer {
    struct cli *cli;
    const struct job *job;
    size_t changes;
    bool reached;
};

static enum status do_round(void *context)
{
    struct syncer *syncer = context;
    const struct db_options options = {
        .url = syncer->cli->settings.likes.database_url,
        .name = "tidings",
        .likes = true,
        .connect_timeout_ms = CONNECT_TIMEOUT_MS,
        .statement_timeout_ms = READ_TIMEOUT_MS,
    };
    struct arena arena = arena_make(ROUND_MEMORY);
    struct db *likes = NULL;
    struct like_sync outcome = { .likes_failed = true };
    enum status st = db_create(&options, &likes);
    if (st == ST_OK)
        st = db_connect(likes);
    if (st == ST_OK)
        st = like_sync_run(syncer->cli->db, likes, &arena, &outcome);
    db_close(likes);
    arena_free(&arena);
    syncer->reached = !outcome.likes_failed;
    syncer->changes += st == ST_OK ? outcome.changes : 0;
    if (!outcome.likes_failed)
        return st;
    log_warning("likes cannot be read, so ranking goes on without new ones", log_cause(st));
    return ST_OK;
}

static enum status do_rounds(void *context)
{
    struct syncer *syncer = context;
    return job_repeat(syncer->job, REST_MS, do_round, syncer);
}

enum status cli_job_likes(struct cli *cli, const struct job *job)
{
    struct syncer syncer = { .cli = cli, .job = job };
    const enum status st = cli->settings.likes.database_url ? cli_keep_at(job, do_rounds, &syncer) : ST_OK;
    if (st != ST_OK || cli_option(cli, "quiet"))
        return st;
    if (cli->json) {
        struct json_doc doc = json_start();
        json_put_bool(&doc, doc.root, "likes_read", syncer.reached);
        json_put_int(&doc, doc.root, "like_changes", (int64_t)syncer.changes);
        return cli_print_json(&doc);
    }
    if (syncer.reached)
        printf("Took in %zu change%s to articles' likes.\n", syncer.changes, plural(syncer.changes));
    else
        printf("Took in no likes: %s.\n",
               cli->settings.likes.database_url ? "their database does not answer" : "likes.database is not set");
    return ST_OK;
}

static enum status sync_likes(struct cli *cli)
{
    return cli_run_job(cli, cli_job_likes);
}

const struct command command_likes_sync = {
    .name = "likes sync",
    .usage = "",
    .summary = "Count recent likes towards the ranking of stories",
    .needs = NEEDS_DATABASE,
    .run = sync_likes,
    .options = { JOB_OPTIONS },
};
