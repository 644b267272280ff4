#include "jobs/notify/lane.h"

#include <stdio.h>

enum { RETRIES = 5, LONGEST_HOLD_MS = 5000 };

static const struct shape {
    const char *queues[PRIORITY_COUNT];
    carrier_opener *open;
    size_t stretch_size;
    size_t a_provider; /* stretches in flight, and so batches of each priority in hand */
    size_t in_all;     /* batches in hand that are not urgent */
} shapes[CHANNEL_COUNT] = {
    /* Two stretches of 50: a crash leaves at most 100 mails in doubt. */
    [CHANNEL_EMAIL] = { { "send.email.urgent", "send.email" }, smtp_open, 50, 2, 2 },
    [CHANNEL_WEBPUSH] = { { "send.webpush.urgent", "send.webpush" }, webpush_open, 100, 2, 12 },
    [CHANNEL_FCM] = { { "send.fcm.urgent", "send.fcm" }, fcm_open, 100, 4, 4 },
    [CHANNEL_GATEWAY] = { { "send.gateway.urgent", "send.gateway" }, gateway_open, BATCH_SIZE, 4, 4 },
};

static struct provider_limits limits_of(const struct settings *settings, enum channel channel)
{
    const struct notify_settings *notify = &settings->notify;
    if (channel_is_push(channel))
        return (struct provider_limits){ .a_second = channel == CHANNEL_FCM ? notify->fcm_rate : notify->push_rate };
    return (struct provider_limits){ channel == CHANNEL_EMAIL ? notify->mail_rate : notify->gateway_rate,
                                     settings->mail.hourly_quota, settings->mail.daily_quota };
}

void lane_init(struct channel_lane *lane, struct db *db, const struct settings *settings, enum channel channel,
               struct campaign_counts *totals)
{
    const struct notify_settings *notify = &settings->notify;
    lane->route = (struct route_out){
        db, settings, channel, limits_of(settings, channel), shapes[channel].stretch_size, .totals = totals
    };
    lane->usable = channel_check(settings, channel) == ST_OK;
    for (size_t i = 0; i < PRIORITY_COUNT; i++)
        lane->queues[i] = (struct queue){ shapes[channel].queues[i], notify->lease_ms,           1 + RETRIES,
                                          notify->backoff,           notify->backoff << RETRIES, false };
}

enum status lane_open(struct channel_lane *lane, const struct carrier_setup *setup)
{
    lane->route.secret = setup->secret;
    lane->setup = *setup;
    return shapes[lane->route.channel].open(setup, &lane->carriers[0].carrier);
}

void lane_close(struct channel_lane *lane)
{
    for (size_t i = 0; i < ROUNDS_MAX && lane->carriers[i].carrier; i++)
        lane->carriers[i].carrier->close(lane->carriers[i].carrier);
    while (lane->count)
        round_free(lane->rounds[--lane->count]);
}

static bool is_urgent(const struct channel_lane *lane, const struct round *round)
{
    return round->queue == &lane->queues[PRIORITY_URGENT];
}

/* With a NULL `provider`, for any. */
static size_t count_in_hand(const struct channel_lane *lane, enum priority priority, const char *provider)
{
    size_t count = 0;
    for (size_t i = 0; i < lane->count; i++)
        count += lane->rounds[i]->queue == &lane->queues[priority] &&
                 (!provider || text_equal(lane->rounds[i]->task.label, provider));
    return count;
}

static size_t list_providers_to_pass(const struct channel_lane *lane, enum priority priority, const char **out)
{
    const int64_t now_ms = clock_ms();
    size_t count = 0;
    for (size_t i = 0; i < HOLDS_MAX; i++)
        if (lane->holds[i].until_ms > now_ms)
            out[count++] = lane->holds[i].provider;
    for (size_t i = 0; i < lane->count; i++)
        if (count_in_hand(lane, priority, lane->rounds[i]->task.label) >= shapes[lane->route.channel].a_provider)
            out[count++] = lane->rounds[i]->task.label;
    return count;
}

static bool is_in_use(const struct channel_lane *lane, const struct carrier *carrier)
{
    for (size_t i = 0; i < lane->count; i++)
        if (lane->rounds[i]->carrier == carrier)
            return true;
    return false;
}

/* The provider's own, a new one or, failing that, an idle one: there are as many places as rounds. */
static enum status find_carrier(struct channel_lane *lane, const char *provider, struct carrier **out)
{
    const struct fingerprint key = FINGERPRINT(span_of(provider));
    struct provider_carrier *chosen = lane->carriers;
    for (struct provider_carrier *it = lane->carriers; it < lane->carriers + ROUNDS_MAX; it++) {
        const bool fits = fingerprint_equal(it->provider, key) || !fingerprint_is_set(it->provider);
        if (fits || !is_in_use(lane, it->carrier))
            chosen = it;
        if (fits)
            break;
    }
    chosen->provider = key;
    const enum status st = chosen->carrier ? ST_OK : shapes[lane->route.channel].open(&lane->setup, &chosen->carrier);
    *out = chosen->carrier;
    return st;
}

static enum status take_in_hand(struct channel_lane *lane, enum priority priority, const struct task *task)
{
    struct carrier *carrier = NULL;
    const enum status st = find_carrier(lane, task->label, &carrier);
    if (st != ST_OK)
        return st;
    struct round *round = round_begin(&lane->route, &lane->queues[priority], task, carrier);
    if (!round)
        return status_fail(ST_NO_MEMORY, "out of memory");
    for (size_t i = 0; i < lane->count; i++)
        if (lane->rounds[i]->task.id == task->id) /* we were frozen for longer than the lease */
            round_lose(lane->rounds[i]);
    size_t at = lane->count++;
    for (; at && priority == PRIORITY_URGENT && !is_urgent(lane, lane->rounds[at - 1]); at--)
        lane->rounds[at] = lane->rounds[at - 1];
    lane->rounds[at] = round;
    return ST_OK;
}

enum status lane_fill(struct channel_lane *lane, struct arena *arena, struct int_list paused_campaigns, size_t *claimed)
{
    enum status st = ST_OK;
    for (enum priority priority = PRIORITY_URGENT; priority < PRIORITY_COUNT; priority++) {
        while (st == ST_OK && lane->may_have_work[priority] &&
               count_in_hand(lane, priority, NULL) < shapes[lane->route.channel].in_all) {
            const char *providers[HOLDS_MAX + ROUNDS_MAX];
            const struct task_filter passed = { paused_campaigns,
                                                { providers, list_providers_to_pass(lane, priority, providers) } };
            struct task_list tasks = { 0 };
            st = queue_claim_except(lane->route.db, arena, &lane->queues[priority], 1, &passed, &tasks);
            lane->may_have_work[priority] = tasks.count > 0;
            *claimed += tasks.count;
            if (st == ST_OK && tasks.count)
                st = take_in_hand(lane, priority, tasks.items);
        }
    }
    return st;
}

static enum round_order order_for(const struct channel_lane *lane, const struct round *round)
{
    size_t flying = 0;
    for (size_t i = 0; i < lane->count; i++) {
        const struct round *other = lane->rounds[i];
        if (other == round || !text_equal(other->task.label, round->task.label))
            continue;
        if (is_urgent(lane, other) && !is_urgent(lane, round))
            return ORDER_WAIT;
        flying += other->flying;
    }
    return flying < shapes[lane->route.channel].a_provider ? ORDER_SEND : ORDER_WAIT;
}

/* Not for long, since another sender's success or a changed quota may end the wait early. */
static void hold_provider(struct channel_lane *lane, const char *provider, int64_t ms)
{
    size_t oldest = 0;
    for (size_t i = 1; i < HOLDS_MAX; i++)
        if (lane->holds[i].until_ms < lane->holds[oldest].until_ms)
            oldest = i;
    snprintf(lane->holds[oldest].provider, sizeof lane->holds[oldest].provider, "%s", provider);
    lane->holds[oldest].until_ms = clock_ms() + (ms < LONGEST_HOLD_MS ? ms : LONGEST_HOLD_MS);
}

static void let_go(struct channel_lane *lane, size_t index)
{
    struct round *round = lane->rounds[index];
    if (round->hold_provider_ms)
        hold_provider(lane, round->task.label, round->hold_provider_ms);
    lane->may_have_work[is_urgent(lane, round) ? PRIORITY_URGENT : PRIORITY_USUAL] = true;
    round_free(round);
    for (lane->count--; index < lane->count; index++)
        lane->rounds[index] = lane->rounds[index + 1];
}

enum status lane_advance(struct channel_lane *lane, bool stopping, int64_t *wake_ms)
{
    enum status st = ST_OK;
    for (size_t i = 0; st == ST_OK && i < lane->count;) {
        struct round *round = lane->rounds[i];
        st = round_advance(round, stopping ? ORDER_STOP : order_for(lane, round));
        if (round_is_over(round)) {
            let_go(lane, i);
            *wake_ms = 0;
        } else {
            i++;
        }
    }
    for (size_t i = 0; i < lane->count; i++) {
        const struct round *round = lane->rounds[i];
        if (!round->flying && order_for(lane, round) == ORDER_SEND && round->not_before_ms < *wake_ms)
            *wake_ms = round->not_before_ms;
    }
    return st;
}

void lane_renew_soon(struct channel_lane *lane)
{
    for (size_t i = 0; i < lane->count; i++)
        lane->rounds[i]->renew_at_ms = 0;
}
