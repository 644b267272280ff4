/* delivery_mark.h - the byte that a batch keeps for each recipient, and the counts that follow from it.
 *
 * Its fate is the sender's to set, and its news are flags that are only ever added. The counts are a function of the
 * byte, so they do not depend on which came first. */
#ifndef TIDINGS_STORE_DELIVERY_MARK_H
#define TIDINGS_STORE_DELIVERY_MARK_H

#include "app/store/campaign.h"

enum { BATCH_SIZE = 500, BATCH_PLACES = 512 };

/* These values are stored. */
enum fate {
    FATE_WAITING,
    FATE_FLYING, /* under at-most-once: it may have left, so whoever else finds this must make it unknown */
    FATE_SENT,
    FATE_FAILED,
    FATE_UNKNOWN,
    FATE_SKIPPED,
    FATE_SAME, /* only in a change */
};

enum {
    FATE_BITS = 7,
    NEWS_DELIVERED = 8,
    NEWS_OPENED = 16,
    NEWS_FAILED = 32,
    NEWS_BOUNCED = 64,
    NEWS_COMPLAINED = 128
};

static inline enum fate mark_fate(uint8_t mark)
{
    return (enum fate)(mark & FATE_BITS);
}

static inline int64_t message_number(int64_t batch_id, size_t place)
{
    return batch_id * BATCH_PLACES + (int64_t)place;
}

/* Adds `weight` to each count that the mark belongs to. */
void mark_count(uint8_t mark, int64_t weight, struct campaign_counts *counts);

struct mark_change {
    size_t place;
    enum fate fate;
    uint8_t news;
};

/* Changes the marks and the campaign's counts together. `problem` may be NULL. Only in a transaction. */
enum status marks_change(struct db *db, struct arena *arena, int64_t batch_id, const struct mark_change *changes,
                         size_t count, const char *problem);

#endif
