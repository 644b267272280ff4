#include <inttypes.h>
#include <stdio.h>

#include "app/store/delivery.h"
#include "jobs/cli/commands.h"
#include "jobs/cli/job_run.h"
#include "jobs/cli/progress.h"
#include "jobs/cli/send_fleet.h"
#include "jobs/notify/sender.h"

struct watching {
    struct cli *cli;
    struct progress progress;
};

static void show_progress(void *context, const struct campaign_counts *totals)
{
    struct watching *watching = context;
    int64_t waiting = 0;
    const int64_t done = totals->sent + totals->failed + totals->unknown + totals->skipped;
    if (done && watching->progress.label && clock_ms() >= watching->progress.next_ms &&
        fleet_read_depth(watching->cli->db, &waiting) == ST_OK)
        progress_show(&watching->progress, (size_t)done, (size_t)(done + waiting));
}

static enum status run_round(void *sender)
{
    return sender_run(sender);
}

static enum status print_totals(const struct cli *cli, const struct campaign_counts *totals)
{
    if (!cli->json) {
        printf("Sent %" PRId64 " message%s. %" PRId64 " failed, %" PRId64 " unknown, %" PRId64 " skipped.\n",
               totals->sent, plural((size_t)totals->sent), totals->failed, totals->unknown, totals->skipped);
        return ST_OK;
    }
    struct json_doc doc = json_start();
    json_put_text(&doc, doc.root, "job", "send");
    json_put_int(&doc, doc.root, "sent", totals->sent);
    json_put_int(&doc, doc.root, "failed", totals->failed);
    json_put_int(&doc, doc.root, "unknown", totals->unknown);
    json_put_int(&doc, doc.root, "skipped", totals->skipped);
    return cli_print_json(&doc);
}

static enum status work(struct cli *cli, const struct job *job, const char *role)
{
    const bool quiet = cli_option(cli, "quiet") != NULL;
    struct watching watching = { cli, progress_start(quiet ? NULL : "Sending", true) };
    const struct sender_options options = {
        cli->db,       &cli->settings, job, !text_equal(role, "sender"), !text_equal(role, "generator"),
        show_progress, &watching,
    };
    struct sender *sender = NULL;
    enum status st = sender_create(&options, &sender);
    if (st != ST_OK)
        return st;
    st = cli_keep_at(job, run_round, sender);
    const struct campaign_counts totals = sender_totals(sender);
    st = sender_end(sender, st);
    progress_clear(&watching.progress);
    return st != ST_OK || quiet ? st : print_totals(cli, &totals);
}

enum status cli_job_send(struct cli *cli, const struct job *job)
{
    return work(cli, job, NULL);
}

static enum status work_as_asked(struct cli *cli, const struct job *job)
{
    return cli_option(cli, "auto") ? fleet_run(cli, job) : work(cli, job, cli_option(cli, "role"));
}

static enum status print_depth(struct cli *cli)
{
    int64_t waiting[CHANNEL_COUNT];
    const enum status st = delivery_backlog(cli->db, cli->arena, waiting);
    if (st != ST_OK)
        return st;
    int64_t depth = 0;
    for (size_t i = 0; i < CHANNEL_COUNT; i++)
        depth += waiting[i];
    if (!cli->json) {
        printf("%" PRId64 "\n", depth);
        return ST_OK;
    }
    struct json_doc doc = json_start();
    json_put_int(&doc, doc.root, "depth", depth);
    for (int channel = 0; channel < CHANNEL_COUNT; channel++)
        json_put_int(&doc, doc.root, channel_name((enum channel)channel), waiting[channel]);
    return cli_print_json(&doc);
}

static enum status run_send(struct cli *cli)
{
    const char *role = cli_option(cli, "role");
    if (role && (cli_option(cli, "auto") || (!text_equal(role, "generator") && !text_equal(role, "sender"))))
        return cli_blame_call(cli, status_fail(ST_INVALID, "--role is generator or sender, and not for --auto"));
    return cli_option(cli, "depth") ? print_depth(cli) : cli_run_job(cli, work_as_asked);
}

const struct command command_send = {
    .name = "send",
    .usage = "",
    .summary = "Send the campaigns, alerts and digests that are due",
    .needs = NEEDS_DATABASE,
    .run = run_send,
    .options = { JOB_OPTIONS,
                 { "auto", NULL, "run as many senders as the queue's depth calls for" },
                 { "most", "N", "with --auto, at most this many; 8 unless told" },
                 { "role", "ROLE", "be only the generator, or only a sender" },
                 { "depth", NULL, "only print how many messages could go now" } },
};
