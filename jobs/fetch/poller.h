/* poller.h - the polling job: claims the sources that are due, fetches hundreds at once, and stores what they say. */
#ifndef TIDINGS_FETCH_POLLER_H
#define TIDINGS_FETCH_POLLER_H

#include "app/core/job.h"
#include "jobs/fetch/visit.h"

struct poll_totals {
    size_t due;
    size_t held; /* not tried, because their server asked us to wait */
    size_t polled;
    size_t unchanged;
    size_t failed;
    size_t added;
    size_t edited;
};

struct poll_round {
    struct db *db;
    const struct settings *settings;
    const struct job *job;
    struct poll_filter filter;
    struct poll_totals totals;

    /* Called after each source, with the sum of its visits. */
    void (*on_visit)(void *context, const struct visit *visit, const struct visit_outcome *outcome);
    void *context;
};

/* Polls what is due now or, if the job follows, goes on as more falls due. Sources that fail do not make it fail. */
enum status poller_run(struct poll_round *round);

#endif
