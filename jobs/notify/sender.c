#include "jobs/notify/sender.h"

#include <curl/curl.h>
#include <stdlib.h>
#include <time.h>

#include "app/store/site_secret.h"
#include "jobs/notify/lane.h"
#include "jobs/notify/prompt.h"

#define SENDER_MEMORY (64 * MIB)

enum { LOOK_EVERY_MS = 150, PROMPT_EVERY_MS = 2000, PRUNE_EVERY_MS = 600000, GENERATOR_TURNS = 16 };

struct sender {
    struct sender_options options;
    struct arena scratch;
    struct arena surveyed;
    struct int_list paused_campaigns;
    struct digest secret;
    bool has_secret;
    sem_t bell;
    struct campaign_counts totals;
    int64_t look_at_ms, prompt_at_ms, prune_at_ms;
    size_t claimed_since_look;
    bool generated; /* at the last look */
    struct channel_lane lanes[CHANNEL_COUNT];
};

enum status sender_create(const struct sender_options *options, struct sender **out)
{
    struct sender *sender = calloc(1, sizeof *sender);
    if (!sender || curl_global_init(CURL_GLOBAL_DEFAULT) != CURLE_OK) {
        free(sender);
        return status_fail(ST_NO_MEMORY, "out of memory");
    }
    sender->options = *options;
    sender->scratch = arena_make(SENDER_MEMORY);
    sender->surveyed = arena_make(SENDER_MEMORY);
    sem_init(&sender->bell, 0, 0);
    for (int channel = 0; channel < CHANNEL_COUNT; channel++)
        lane_init(&sender->lanes[channel], options->db, options->settings, (enum channel)channel, &sender->totals);
    *out = sender;
    return ST_OK;
}

enum status sender_end(struct sender *sender, enum status st)
{
    for (struct channel_lane *lane = sender->lanes; lane < sender->lanes + CHANNEL_COUNT; lane++) {
        lane_close(lane);
        for (size_t i = 0; i < PRIORITY_COUNT; i++)
            queue_give_back(sender->options.db, &lane->queues[i], st);
    }
    sem_destroy(&sender->bell);
    arena_free(&sender->surveyed);
    arena_free(&sender->scratch);
    free(sender);
    curl_global_cleanup();
    return st;
}

struct campaign_counts sender_totals(const struct sender *sender)
{
    return sender->totals;
}

static enum status do_chores(struct sender *sender)
{
    const struct sender_options *options = &sender->options;
    enum status st = ST_OK;
    if (clock_ms() >= sender->prompt_at_ms) {
        sender->prompt_at_ms = clock_ms() + PROMPT_EVERY_MS;
        st = prompt_alerts(options->db, &sender->scratch, options->settings);
        if (st == ST_OK)
            st = prompt_digests(options->db, &sender->scratch, options->settings);
    }
    if (st == ST_OK && clock_ms() >= sender->prune_at_ms) {
        st = batch_prune(options->db, &sender->scratch, options->settings->retention.delivery_days, &sender->generated);
        sender->prune_at_ms = sender->generated ? 0 : clock_ms() + PRUNE_EVERY_MS;
    }
    bool worked = true;
    for (int turn = 0; st == ST_OK && worked && turn < GENERATOR_TURNS; turn++) {
        st = batch_generate(options->db, &sender->scratch, &worked);
        sender->generated = sender->generated || worked;
    }
    return st;
}

static enum status survey(struct sender *sender)
{
    const char *names[CHANNEL_COUNT * PRIORITY_COUNT];
    for (size_t i = 0; i < COUNT_OF(names); i++)
        names[i] = sender->lanes[i / PRIORITY_COUNT].queues[i % PRIORITY_COUNT].name;
    struct batch_survey found = { 0 };
    arena_reset(&sender->surveyed);
    const enum status st =
        batch_survey(sender->options.db, &sender->surveyed, (struct text_list){ names, COUNT_OF(names) }, &found);
    sender->paused_campaigns = found.paused_campaigns;
    for (size_t i = 0; i < COUNT_OF(names); i++)
        sender->lanes[i / PRIORITY_COUNT].may_have_work[i % PRIORITY_COUNT] =
            text_list_has(found.busy_queues, names[i]);
    return st;
}

static enum status look(struct sender *sender)
{
    const struct sender_options *options = &sender->options;
    sender->generated = false;
    sender->claimed_since_look = 0;
    sender->look_at_ms = clock_ms() + LOOK_EVERY_MS;
    if (options->on_progress)
        options->on_progress(options->context, &sender->totals);
    const enum status st = options->generates ? do_chores(sender) : ST_OK;
    return st == ST_OK && options->delivers ? survey(sender) : st;
}

/* Only once it has work, so that an idle sender holds no thread or connection. One that fails stops no other. */
static enum status open_lane(struct sender *sender, struct channel_lane *lane)
{
    if (!sender->has_secret) {
        const enum status st = site_secret_read(sender->options.db, &sender->scratch, NOTIFY_SECRET, &sender->secret);
        if (st != ST_OK)
            return st;
        sender->has_secret = true;
    }
    lane->broken = lane_open(
        lane, &(struct carrier_setup){ sender->options.settings, DIGEST_SPAN(sender->secret), &sender->bell });
    if (lane->broken != ST_OK)
        log_error("channel cannot be used", log_text("channel", channel_name(lane->route.channel)),
                  log_cause(lane->broken));
    return ST_OK;
}

static enum status fill(struct sender *sender, struct channel_lane *lane)
{
    const bool wanted = lane->may_have_work[PRIORITY_URGENT] || lane->may_have_work[PRIORITY_USUAL];
    if (!wanted || !lane->usable || lane->broken != ST_OK)
        return ST_OK;
    const enum status st = lane_is_open(lane) ? ST_OK : open_lane(sender, lane);
    if (st != ST_OK || !lane_is_open(lane))
        return st;
    return lane_fill(lane, &sender->scratch, sender->paused_campaigns, &sender->claimed_since_look);
}

static size_t rounds_in_hand(const struct sender *sender)
{
    size_t count = 0;
    for (size_t i = 0; i < CHANNEL_COUNT; i++)
        count += sender->lanes[i].count;
    return count;
}

static enum status find_work(struct sender *sender)
{
    enum status st = ST_OK;
    if (!rounds_in_hand(sender) || sender->claimed_since_look >= BATCHES_AHEAD / 2 || clock_ms() >= sender->look_at_ms)
        st = look(sender);
    for (size_t i = 0; st == ST_OK && i < CHANNEL_COUNT; i++)
        st = fill(sender, &sender->lanes[i]);
    return st;
}

static void await_bell(struct sender *sender, int64_t until_ms)
{
    const int64_t left_ms = until_ms - clock_ms();
    const int64_t at_ms = clock_now_ms() + left_ms;
    if (left_ms > 0)
        sem_timedwait(&sender->bell, &(struct timespec){ at_ms / 1000, at_ms % 1000 * 1000000 });
    while (sem_trywait(&sender->bell) == 0)
        continue;
}

/* Sets *idle if it has nothing in hand, and found nothing to do. */
static enum status take_turn(struct sender *sender, bool stopping, bool *idle)
{
    enum status st = ST_OK;
    int64_t wake_ms = clock_ms() + LOOK_EVERY_MS;
    arena_reset(&sender->scratch);
    for (size_t i = 0; st == ST_OK && i < CHANNEL_COUNT; i++)
        st = lane_advance(&sender->lanes[i], stopping, &wake_ms);
    const size_t before = rounds_in_hand(sender);
    if (st == ST_OK && !stopping)
        st = find_work(sender);
    const size_t in_hand = rounds_in_hand(sender);
    *idle = st == ST_OK && !in_hand && (stopping || !sender->generated);
    if (st == ST_OK && in_hand && in_hand == before)
        await_bell(sender, wake_ms);
    return st;
}

static enum status report_broken_lane(const struct sender *sender)
{
    for (const struct channel_lane *lane = sender->lanes; lane < sender->lanes + CHANNEL_COUNT; lane++)
        if (lane->broken != ST_OK)
            return status_fail(ST_FAILED, "nothing was sent by %s: the log says why",
                               channel_name(lane->route.channel));
    return ST_OK;
}

enum status sender_run(struct sender *sender)
{
    const struct job *job = sender->options.job;
    for (size_t i = 0; i < CHANNEL_COUNT; i++)
        lane_renew_soon(&sender->lanes[i]);
    for (;;) {
        const bool stopping = !job_may_continue(job);
        bool idle = false;
        const enum status st = take_turn(sender, stopping, &idle);
        if (st != ST_OK && st != ST_CONFLICT) /* a deadlock costs only this turn */
            return st;
        if (idle && (stopping || !job->follow))
            return report_broken_lane(sender);
        if (idle)
            job_rest(job, LOOK_EVERY_MS);
    }
}
