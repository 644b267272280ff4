/* lane.h - one channel's work in one sender: its two queues, its carriers, and the rounds in hand.
 *
 * Urgent batches have their own queue and their own places, and while one is in hand the others for its provider wait.
 */
#ifndef TIDINGS_NOTIFY_LANE_H
#define TIDINGS_NOTIFY_LANE_H

#include "jobs/notify/round.h"

enum { ROUNDS_MAX = 24, HOLDS_MAX = 256 };

enum priority { PRIORITY_URGENT, PRIORITY_USUAL, PRIORITY_COUNT };

struct channel_lane {
    struct route_out route;
    bool usable;        /* its channel is set up */
    enum status broken; /* why its carrier could not be opened */
    struct queue queues[PRIORITY_COUNT];
    bool may_have_work[PRIORITY_COUNT];
    struct round *rounds[ROUNDS_MAX]; /* urgent ones first */
    size_t count;

    /* One for each provider: libcurl has one line for all the requests that wait for a connection. */
    struct carrier_setup setup;
    struct provider_carrier {
        struct fingerprint provider; /* unset until it is first used */
        struct carrier *carrier;
    } carriers[ROUNDS_MAX];
    struct {
        char provider[288];
        int64_t until_ms;
    } holds[HOLDS_MAX]; /* providers that are known to take nothing for now */
};

void lane_init(struct channel_lane *lane, struct db *db, const struct settings *settings, enum channel channel,
               struct campaign_counts *totals);
enum status lane_open(struct channel_lane *lane, const struct carrier_setup *setup);

static inline bool lane_is_open(const struct channel_lane *lane)
{
    return lane->carriers[0].carrier != NULL;
}

void lane_close(struct channel_lane *lane);

/* Claims batches while there is room, and adds how many to *claimed. The lane is open. */
enum status lane_fill(struct channel_lane *lane, struct arena *arena, struct int_list paused_campaigns,
                      size_t *claimed);

/* Advances every round, and frees those that are over. Lowers *wake_ms to when it next has something to do unasked. */
enum status lane_advance(struct channel_lane *lane, bool stopping, int64_t *wake_ms);

/* After the database has been away, so that our own next claim does not take our batches for a dead sender's. */
void lane_renew_soon(struct channel_lane *lane);

#endif
