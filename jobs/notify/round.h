/* round.h - one attempt at one batch, from its claim until its task is settled.
 *
 * A round goes a stretch at a time. Just before each it reads the campaign and the recipients afresh, so a pause, or
 * someone who leaves, is seen at once. One transaction records the last stretch and, under at-most-once, marks the next
 * as flying before any of it is sent. After a failure of the database the same call may be made again. */
#ifndef TIDINGS_NOTIFY_ROUND_H
#define TIDINGS_NOTIFY_ROUND_H

#include "app/store/provider.h"
#include "app/store/queue.h"
#include "jobs/notify/carrier.h"
#include "jobs/notify/digest.h"

/* What the rounds of one channel have in common. */
struct route_out {
    struct db *db;
    const struct settings *settings;
    enum channel channel;
    struct provider_limits limits;
    size_t stretch_size;
    struct span secret;
    struct campaign_counts *totals; /* of what this process has recorded */
};

enum round_end {
    ROUND_GOES_ON,
    ROUND_TRIED_ALL, /* or the provider is failing, so the rest would be in vain */
    ROUND_SET_ASIDE, /* through no fault of its own */
    ROUND_DROPPED,   /* its campaign is over */
    ROUND_LOST,      /* to another sender */
};

struct round {
    const struct route_out *route;
    const struct queue *queue;
    struct carrier *carrier;
    struct arena arena;   /* for the whole round */
    struct arena scratch; /* for one stretch */
    struct task task;     /* its label is the provider */
    struct batch batch;   /* its id is 0 until it is read */
    struct digest_views views;

    struct place {
        uint8_t fate, news;
        bool tried;   /* in this round */
        bool unsaved; /* the database may have another mark */
        bool is_dead_address;
    } places[BATCH_SIZE];
    struct stretch stretch;
    bool flying; /* the carrier has the stretch */

    enum round_end end;
    bool settled;
    bool has_failures;      /* that deserve another attempt */
    unix_time wake_at;      /* when the first quiet hours end, or 0 */
    struct outcome problem; /* the last */
    bool problem_is_unsaved;
    int64_t not_before_ms, renew_at_ms;
    int64_t hold_provider_ms; /* for how long the provider would take nothing, if that is why it was set aside */
};

/* NULL for want of memory. */
struct round *round_begin(const struct route_out *route, const struct queue *queue, const struct task *task,
                          struct carrier *carrier);

/* Not while it is flying, unless the carrier has been closed. */
void round_free(struct round *round);

enum round_order { ORDER_SEND, ORDER_WAIT, ORDER_STOP };

/* Does what can be done without waiting for the carrier. */
enum status round_advance(struct round *round, enum round_order order);

/* Someone else has its task: it sends and records nothing more. */
void round_lose(struct round *round);

static inline bool round_is_over(const struct round *round)
{
    return round->settled || (round->end == ROUND_LOST && !round->flying);
}

static inline void round_set_fate(struct round *round, size_t place, enum fate fate)
{
    round->places[place].unsaved = round->places[place].unsaved || round->places[place].fate != fate;
    round->places[place].fate = (uint8_t)fate;
}

/* Chooses and writes the next stretch, which may be empty, and skips those who are to get nothing. */
enum status round_plan(struct round *round);

#endif
