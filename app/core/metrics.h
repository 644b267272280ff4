/* metrics.h - what the programs count. Counting is one atomic add, from any thread, and cannot fail.
 *
 * A web process counts into its machine's shared file. A job counts into its own memory, and hands the counts to
 * PostgreSQL (app/store/job_counters.h). Each program has a table that names its counters for exposition.h. */
#ifndef TIDINGS_CORE_METRICS_H
#define TIDINGS_CORE_METRICS_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* Any change to this or to struct metrics raises SHARED_LAYOUT. */
enum counter {
    COUNT_WARNINGS,
    COUNT_ERRORS,

    /* The site. */
    COUNT_PAGES_FROM_PROCESS,
    COUNT_PAGES_FROM_MEMCACHED,
    COUNT_PAGES_STALE,
    COUNT_PAGES_MADE,
    COUNT_READS_REDIS_REPLICA,
    COUNT_READS_REDIS,
    COUNT_READS_REPLICA,
    COUNT_READS_PRIMARY,
    COUNT_FIRST_REPORT, /* one for each enum delivery_status */
    COUNT_LAST_REPORT = COUNT_FIRST_REPORT + 4,

    /* The Like service. */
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

    /* The jobs. */
    COUNT_POLLS_READ,
    COUNT_POLLS_UNCHANGED,
    COUNT_POLLS_FAILED,
    COUNT_ARTICLES_POLLED,
    COUNT_ARTICLES_PUSHED,
    COUNT_FIRST_DELIVERY, /* for each of four channels, four fates */
    COUNT_LAST_DELIVERY = COUNT_FIRST_DELIVERY + 15,

    COUNTERS
};

enum { TIMING_BOUNDS = 14, METERED_ROUTES = 128 };

extern const int64_t timing_bounds_us[TIMING_BOUNDS];

/* A histogram. Each duration is in one bucket alone; the last is for those past every bound. */
struct timing {
    _Atomic uint64_t buckets[TIMING_BOUNDS + 1];
    _Atomic uint64_t total_us;
};

enum reply_class { REPLIES_2XX, REPLIES_3XX, REPLIES_4XX, REPLIES_429, REPLIES_5XX, REPLY_CLASSES };

struct route_meter {
    _Atomic uint64_t key; /* a hash of the route's name, so that two releases agree on its place; 0 if free */
    _Atomic uint64_t replies[REPLY_CLASSES];
    struct timing timing;
};

/* All zero is a valid start. */
struct metrics {
    _Atomic uint64_t counters[COUNTERS];
    struct timing graphql;
    struct route_meter routes[METERED_ROUTES];
};

/* Where this process counts. */
struct metrics *metrics_in_use(void);

/* NULL goes back to the process's own memory. Not while other threads run. */
void metrics_use(struct metrics *metrics);

void metrics_count(enum counter counter, uint64_t amount);

/* NULL if the route has none yet and `claim` is false, or if all are taken. */
struct route_meter *metrics_route(const char *name, bool claim);

/* As clock_ms(), in microseconds. */
int64_t metrics_clock_us(void);

void timing_add(struct timing *timing, int64_t took_us);

#endif
