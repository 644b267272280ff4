/* The commands that look at campaigns, and steer them. */
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include "app/core/job.h"
#include "app/store/campaign_json.h"
#include "jobs/cli/notify_commands.h"

enum { USUALLY_LISTED = 50, MOST_LISTED = 10000, WATCH_EVERY_MS = 1000 };

static enum status read_id(struct cli *cli, int64_t *id)
{
    if (!cli->args.count || span_to_int(span_of(cli->args.items[0]), 1, INT64_MAX, id))
        return ST_OK;
    return cli_blame_call(cli, status_fail(ST_INVALID, "\"%s\" is not a campaign's id", cli->args.items[0]));
}

static enum status print_json(const struct campaign *campaign)
{
    struct json_doc doc = json_start();
    campaign_put_json(&doc, doc.root, campaign);
    return cli_print_json(&doc);
}

static void print_counts(const struct campaign *it)
{
    printf("%" PRId64 "%s in all: %" PRId64 " queued, %" PRId64 " sent, %" PRId64 " failed, %" PRId64
           " unknown, %" PRId64 " skipped",
           it->total, it->generating ? " so far" : "", it->queued, it->counts.sent, it->counts.failed,
           it->counts.unknown, it->counts.skipped);
}

static enum status print_campaign(const struct cli *cli, const struct campaign *it)
{
    if (cli->json)
        return print_json(it);
    printf("%s\n%s %" PRId64 " by %s, %s, for %s: %s\n", it->notice.title, campaign_kind_name(it->kind), it->id,
           channel_name(it->channel), delivery_rule_name(it->delivery),
           span_of(clock_iso(cli->arena, it->send_at)).data, it->state);
    print_counts(it);
    printf("\n%" PRId64 " delivered, %" PRId64 " opened, %" PRId64 " bounced, %" PRId64 " complained\n",
           it->counts.delivered, it->counts.opened, it->counts.bounced, it->counts.complained);
    if (it->why_paused)
        printf("It paused itself: %s. To go on: tidings campaign resume %" PRId64 "\n", it->why_paused, it->id);
    if (it->problem)
        printf("Last problem: %s\n", it->problem);
    return ST_OK;
}

static bool is_under_way(const struct campaign *campaign)
{
    return text_equal(campaign->state, "sending") || text_equal(campaign->state, "scheduled");
}

static enum status watch(struct cli *cli, int64_t id)
{
    const struct job job = job_start(true, 0);
    const bool on_terminal = isatty(STDOUT_FILENO) && !cli->json;
    struct arena arena = arena_make(MIB);
    struct campaign campaign;
    enum status st = ST_OK;
    for (; st == ST_OK && job_may_continue(&job); job_rest(&job, WATCH_EVERY_MS)) {
        arena_reset(&arena);
        st = campaign_find(cli->db, &arena, id, &campaign);
        if (st != ST_OK || !is_under_way(&campaign))
            break;
        if (cli->json) {
            st = print_json(&campaign);
        } else {
            print_counts(&campaign);
            fputs(on_terminal ? "\033[K\r" : "\n", stdout);
        }
        fflush(stdout);
    }
    fputs(on_terminal ? "\033[K" : "", stdout);
    arena_free(&arena);
    return st;
}

static enum status print_by_id(struct cli *cli, int64_t id)
{
    struct campaign campaign;
    const enum status st = campaign_find(cli->db, cli->arena, id, &campaign);
    return st == ST_OK ? print_campaign(cli, &campaign) : st;
}

static enum status show(struct cli *cli)
{
    int64_t id = 0;
    enum status st = read_id(cli, &id);
    if (st == ST_OK && cli_option(cli, "watch"))
        st = watch(cli, id);
    return st == ST_OK ? print_by_id(cli, id) : st;
}

static enum status list(struct cli *cli)
{
    int64_t most = USUALLY_LISTED;
    const struct campaign *campaigns = NULL;
    size_t count = 0;
    enum status st = cli_option_int(cli, "limit", 1, MOST_LISTED, &most);
    if (st == ST_OK)
        st = campaign_list(cli->db, cli->arena, 0, (size_t)most, cli_option(cli, "all") != NULL, &campaigns, &count);
    if (st == ST_OK && !count && !cli->json)
        puts("There is no campaign yet. See: tidings campaign create --help");
    for (size_t i = 0; st == ST_OK && i < count; i++) {
        const struct campaign *it = &campaigns[i];
        if (cli->json)
            st = print_json(it);
        else
            printf("%6" PRId64 "  %-9s  %-7s  %9" PRId64 " of %-9" PRId64 " %s\n", it->id, it->state,
                   channel_name(it->channel), it->counts.sent, it->total, it->notice.title);
    }
    return st;
}

static enum status print_dead_letter(const struct cli *cli, const struct dead_letter *letter)
{
    if (!cli->json) {
        printf("%s  campaign %" PRId64 ", %" PRId64 " for %s: %s\n",
               span_of(clock_iso(cli->arena, letter->died_at)).data, letter->campaign_id, letter->messages,
               letter->provider, span_of(letter->cause).data);
        return ST_OK;
    }
    struct json_doc doc = json_start();
    campaign_put_dead_letter_json(&doc, doc.root, letter);
    return cli_print_json(&doc);
}

static enum status list_dead(struct cli *cli)
{
    int64_t id = 0;
    const struct dead_letter *letters = NULL;
    size_t count = 0;
    enum status st = read_id(cli, &id);
    if (st == ST_OK)
        st = campaign_dead_letters(cli->db, cli->arena, id, MOST_LISTED, &letters, &count);
    for (size_t i = 0; st == ST_OK && i < count; i++)
        st = print_dead_letter(cli, &letters[i]);
    if (st == ST_OK && !cli->json)
        puts(count ? "To try a campaign's again: tidings campaign replay ID" : "There is no dead letter.");
    return st;
}

static enum status act(struct cli *cli)
{
    static const struct command *const by_action[] = {
        [CAMPAIGN_APPROVE] = &command_campaign_approve, [CAMPAIGN_PAUSE] = &command_campaign_pause,
        [CAMPAIGN_RESUME] = &command_campaign_resume,   [CAMPAIGN_CANCEL] = &command_campaign_cancel,
        [CAMPAIGN_REPLAY] = &command_campaign_replay,
    };
    enum campaign_action action = CAMPAIGN_APPROVE;
    while (action < CAMPAIGN_REPLAY && by_action[action] != cli->command)
        action++;
    int64_t id = 0;
    enum status st = read_id(cli, &id);
    if (st == ST_OK)
        st = campaign_act(cli->db, cli->arena, id, action);
    return st == ST_OK ? print_by_id(cli, id) : st;
}

const struct command command_campaign_show = {
    .name = "campaign show",
    .usage = "ID",
    .summary = "Show how far a campaign has come",
    .min_args = 1,
    .max_args = 1,
    .needs = NEEDS_DATABASE,
    .run = show,
    .options = { { "watch", NULL, "keep showing it until it is done or paused" } },
};

const struct command command_campaign_list = {
    .name = "campaign list",
    .usage = "",
    .summary = "List the latest campaigns, and the alerts that wait for approval",
    .needs = NEEDS_DATABASE,
    .run = list,
    .options = { { "all", NULL, "digests and single messages too" }, { "limit", "N", "how many; 50 unless told" } },
};

const struct command command_campaign_dead = {
    .name = "campaign dead",
    .usage = "[ID]",
    .summary = "List the batches that ran out of retries",
    .max_args = 1,
    .needs = NEEDS_DATABASE,
    .run = list_dead,
};

#define ACTION(verb, what)                                                                        \
    {                                                                                             \
        .name = "campaign " verb, .usage = "ID", .summary = (what), .min_args = 1, .max_args = 1, \
        .needs = NEEDS_DATABASE, .run = act                                                       \
    }

const struct command command_campaign_approve = ACTION("approve", "Send an alert that was proposed");
const struct command command_campaign_pause = ACTION("pause", "Stop sending a campaign for now");
const struct command command_campaign_resume = ACTION("resume", "Go on with a paused campaign");
const struct command command_campaign_cancel = ACTION("cancel", "Skip all that a campaign has not sent yet");
const struct command command_campaign_replay = ACTION("replay", "Give a campaign's dead letters their retries again");
