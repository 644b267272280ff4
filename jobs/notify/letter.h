/* letter.h - one message on its way to one recipient, and the stretch of them that a carrier is given at once.
 *
 * The sender's main thread fills a stretch and puts it in a tray. From then until it is finished, only the carrier's
 * threads touch its letters, and they allocate nothing in its arena. */
#ifndef TIDINGS_NOTIFY_LETTER_H
#define TIDINGS_NOTIFY_LETTER_H

#include <stdatomic.h>

#include "app/core/catalogue.h"
#include "app/core/ticket.h"
#include "app/store/batch.h"

enum verdict {
    VERDICT_UNSENT, /* it was not tried */
    VERDICT_SENT,
    VERDICT_THROTTLED, /* the provider wants everyone to wait */
    VERDICT_OUTAGE,    /* certainly not taken, through a fault of the provider or our settings */
    VERDICT_LATER,     /* certainly not taken, though another time it may be */
    VERDICT_DOUBT,     /* it may have been taken */
    VERDICT_REFUSED,   /* and would be again */
    VERDICT_NO_SUCH_ADDRESS,
};

struct outcome {
    enum verdict verdict;
    int64_t wait;    /* seconds that the provider asked for, or 0 */
    char cause[160]; /* one line of UTF-8 that names no address */
};

struct headline {
    int64_t story_id;
    const char *title, *url, *publisher;
};

struct letter {
    size_t place; /* in its batch */
    const struct recipient *to;
    struct ticket id;
    const struct catalogue *words;    /* in their language */
    struct notice notice;             /* filled in */
    const struct headline *headlines; /* of a digest */
    size_t headline_count;
    bool tracked;
    struct outcome outcome;
};

struct stretch {
    const struct batch *batch;
    struct span secret; /* for tickets */
    struct letter *letters;
    size_t count;
    atomic_bool halted; /* letters that have not been started are to stay unsent */

    /* The tray's. */
    atomic_size_t unfinished;
    size_t taken;
    struct stretch *next;
};

struct outcome outcome_of(enum verdict verdict, const char *format, ...) PRINTF_LIKE(2, 3);

static inline bool batch_is_urgent(const struct batch *batch)
{
    return batch->kind != CAMPAIGN_ORDINARY && batch->kind != CAMPAIGN_DIGEST;
}

/* For how many seconds a push service should keep it for a device that is away. */
int64_t batch_time_to_live(const struct batch *batch);

/* The notice, shortened if need be so that its three strings take at most `room` bytes as JSON. */
struct notice notice_within(struct arena *arena, struct notice notice, size_t room);

#endif
