#include <inttypes.h>
#include <stdio.h>

#include "app/store/overview.h"
#include "jobs/cli/commands.h"

static enum status print_json(const struct overview *overview)
{
    struct json_doc doc = json_start();
    json_put_int(&doc, doc.root, "publishers", overview->publishers);
    struct json_object *sources = json_put_object(&doc, doc.root, "sources");
    json_put_int(&doc, sources, "total", overview->sources);
    for (enum tier tier = TIER_HIGH; tier <= TIER_DORMANT; tier++)
        json_put_int(&doc, sources, tier_name(tier), overview->active[tier]);
    json_put_int(&doc, sources, "stopped", overview->stopped);
    json_put_int(&doc, sources, "failing", overview->failing);
    json_put_int(&doc, sources, "overdue", overview->overdue);
    json_put_time(&doc, doc.root, "last_poll_at", overview->last_poll_at);
    json_put_int(&doc, doc.root, "articles_today", overview->articles_today);
    struct json_object *queues = json_put_array(&doc, doc.root, "queues");
    for (size_t i = 0; i < overview->queue_count; i++) {
        struct json_object *object = json_put_object(&doc, queues, NULL);
        json_put_text(&doc, object, "name", overview->queues[i].name);
        json_put_int(&doc, object, "waiting", overview->queues[i].waiting);
        json_put_int(&doc, object, "delayed", overview->queues[i].delayed);
        json_put_int(&doc, object, "failed", overview->queues[i].dead);
        json_put_time(&doc, object, "oldest_at", overview->queues[i].oldest_at);
    }
    struct json_object *deployments = json_put_array(&doc, doc.root, "redis");
    for (size_t i = 0; i < overview->deployment_count; i++) {
        struct json_object *object = json_put_object(&doc, deployments, NULL);
        json_put_text(&doc, object, "deployment", overview->deployments[i].name);
        json_put_time(&doc, object, "indexed_at", overview->deployments[i].seen_at);
        json_put_int(&doc, object, "outbox", overview->deployments[i].waiting);
    }
    return cli_print_json(&doc);
}

static enum status status(struct cli *cli)
{
    struct overview overview;
    const enum status st = overview_load(cli->db, cli->arena, &overview);
    if (st != ST_OK || cli->json)
        return st == ST_OK ? print_json(&overview) : st;

    const char *last_poll = clock_iso(cli->arena, overview.last_poll_at);
    printf("Publishers  %" PRId64 "\nSources     %" PRId64 ":", overview.publishers, overview.sources);
    for (enum tier tier = TIER_HIGH; tier <= TIER_DORMANT; tier++)
        printf(" %" PRId64 " %s,", overview.active[tier], tier_name(tier));
    printf(" %" PRId64 " paused or retired\n", overview.stopped);
    printf("Failing     %" PRId64 "%s\n", overview.failing,
           overview.failing ? " (see: tidings publisher list --failing)" : "");
    printf("Overdue     %" PRId64 "%s\n", overview.overdue, overview.overdue ? " (is the poller running?)" : "");
    printf("Last poll   %s\n", last_poll ? last_poll : "never");
    printf("Articles    %" PRId64 " in the last 24 hours\n", overview.articles_today);
    for (const struct queue_depth *queue = overview.queues; queue < overview.queues + overview.queue_count; queue++) {
        const bool stuck = queue->oldest_at != TIME_NONE && queue->oldest_at < clock_now() - 10 * MINUTE;
        printf("Queue       %s: %" PRId64 " waiting%s, %" PRId64 " put off, %" PRId64 " failed%s\n", queue->name,
               queue->waiting, stuck ? " (is its job running?)" : "", queue->delayed, queue->dead,
               queue->dead ? " (see: tidings queue failed)" : "");
    }
    for (size_t i = 0; i < overview.deployment_count; i++) {
        const struct deployment_overview *deployment = &overview.deployments[i];
        const bool running = deployment->seen_at > clock_now() - 5 * MINUTE;
        printf("Redis       %s: %" PRId64 " change%s waiting%s\n", deployment->name, deployment->waiting,
               plural((size_t)deployment->waiting), running ? "" : " (is the indexer running?)");
    }
    return ST_OK;
}

static enum status show_settings(struct cli *cli)
{
    struct buf lines = buf_in(cli->arena);
    settings_describe(&cli->settings, &lines);
    if (!buf_text(&lines))
        return buf_status(&lines);
    if (!cli->json) {
        fputs(lines.data, stdout);
        return ST_OK;
    }
    struct json_doc doc = json_start();
    for (struct span rest = buf_span(&lines); rest.len && !cli->arena->failed;) {
        struct span value = span_cut(&rest, "\n");
        const char *name = span_dup(cli->arena, span_trim(span_cut(&value, "=")));
        value = span_trim(value);
        json_put_text(&doc, doc.root, name ? name : "", value.len ? span_dup(cli->arena, value) : NULL);
    }
    return cli_print_json(&doc);
}

const struct command command_status = {
    .name = "status",
    .usage = "",
    .summary = "Show how the sources and the jobs are doing",
    .needs = NEEDS_DATABASE,
    .run = status,
};

const struct command command_settings = {
    .name = "settings",
    .usage = "",
    .summary = "Show every setting as it is in force",
    .needs = NEEDS_SETTINGS,
    .run = show_settings,
};
