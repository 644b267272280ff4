#include <inttypes.h>
#include <stdio.h>

#include "app/store/overview.h"
#include "jobs/cli/commands.h"

static enum status print_json(struct arena *arena, const struct overview *overview)
{
    struct json_doc doc = json_start();
    overview_put(&doc, arena, overview);
    return cli_print_json(&doc);
}

static void print_jobs(struct arena *arena, const struct db_rows *jobs)
{
    size_t running = 0;
    for (size_t i = 0; i < jobs->count; i++) {
        struct db_row row = db_row_at(jobs, i);
        const char *name = row_text(&row, "name");
        const char *state = row_text(&row, "state");
        const char *seen = clock_iso(arena, row_time(&row, "seen_at"));
        if (text_equal(state, "running"))
            running++;
        else if (text_equal(state, "failing"))
            printf("Job         %s failed: %s\n", name, row_text(&row, "problem"));
        else
            printf("Job         %s has %s%s\n", name, seen ? "not run since " : "never run", seen ? seen : "");
    }
    printf("Jobs        %zu of %zu running%s\n", running, jobs->count,
           running < jobs->count ? " (see: tidings run --help)" : "");
}

static enum status status(struct cli *cli)
{
    struct overview overview;
    const enum status st = overview_load(cli->db, cli->arena, &overview);
    if (st != ST_OK || cli->json)
        return st == ST_OK ? print_json(cli->arena, &overview) : st;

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
    if (overview.proposed_alerts)
        printf("Alerts      %" PRId64 " to approve (see: tidings campaign list)\n", overview.proposed_alerts);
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
    print_jobs(cli->arena, &overview.jobs);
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
