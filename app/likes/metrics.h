/* metrics.h - the Like service's own figures, for Prometheus. The counters are a machine's, in its shared file. */
#ifndef TIDINGS_LIKES_METRICS_H
#define TIDINGS_LIKES_METRICS_H

#include "app/http/request.h"

enum counter {
    COUNT_ANSWERED,
    COUNT_REFUSED,
    COUNT_LIMITED,
    COUNT_FAILED,
    COUNT_LIKES,
    COUNT_UNLIKES,
    COUNT_VOTERS,
    COUNT_CACHE_HITS,
    COUNT_CACHE_MISSES,
    COUNT_DATABASE_READS,
    COUNT_MICROSECONDS,
    COUNT_FIRST_DURATION, /* and one more for each bucket */
};

static inline void metrics_add(const struct request *req, enum counter counter, uint64_t amount)
{
    atomic_fetch_add_explicit(&req->stores->shared->counters[counter], amount, memory_order_relaxed);
}

int64_t metrics_clock_us(void);

/* Counts a GraphQL request, by its status and by how long it took. */
void metrics_note_request(const struct request *req, bool has_errors, int64_t began_us);

/* For a client with likes.metrics_key or, if that is unset, one on this machine that came through no proxy. */
enum status metrics_serve(struct request *req);

#endif
