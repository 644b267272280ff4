/* bucket.h - the arithmetic of an allowance of requests, on shared memory and with no lock. No I/O.
 *
 * A client may spend a minute's allowance at once, and it comes back evenly. A bucket is the one number that this
 * needs: the time when it will be full again. */
#ifndef TIDINGS_HTTP_BUCKET_H
#define TIDINGS_HTTP_BUCKET_H

#include "app/core/shared.h"

/* The client's bucket. A new client takes the place of whichever of a few has least to remember. */
struct rate_bucket *bucket_find(struct shared *shared, uint64_t client);

/* Spends one request of `rate` a minute. Returns 0, or else how many seconds it is until one is allowed. */
int64_t bucket_spend(struct rate_bucket *bucket, int64_t rate, int64_t now_ms);

/* Counts a request towards the next report to other machines. Returns how many to report now, which is 0 until the
 * client has used a tenth of its allowance since the last report in this minute. */
int64_t bucket_due_report(struct rate_bucket *bucket, int64_t rate, int64_t now_ms);

/* Takes the minute's `total` on all machines, and charges the share that is news to us. */
void bucket_learn_total(struct rate_bucket *bucket, int64_t rate, int64_t now_ms, int64_t total);

#endif
