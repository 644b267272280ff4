/* indexer.h - the job that keeps one Redis deployment equal to PostgreSQL, rolls up its clicks, and feeds search.
 *
 * Work goes in short batches, each a transaction under the deployment's lock: consume outbox rows, write those
 * articles' current state to Redis, commit. A worker that dies leaves its rows to be consumed again, and writing a
 * state twice is harmless. Each batch leaves the same token in both stores, so a Redis that was emptied, restarted from
 * an old snapshot or failed over with a loss is told by its token, and is built anew, a few views to a batch. */
#ifndef TIDINGS_INDEX_INDEXER_H
#define TIDINGS_INDEX_INDEXER_H

#include "app/core/job.h"
#include "app/store/db.h"
#include "app/store/redis.h"

struct index_totals {
    size_t articles;
    size_t views_filled;
    size_t views_pending;
    size_t clicks;
    size_t rebuilds;
    size_t searchable;
};

struct index_round {
    struct db *db;
    struct redis *redis; /* or NULL */
    const char *deployment;
    const struct job *job;
    bool rebuild; /* cleared once it has begun */
    struct index_totals totals;

    /* Called after each batch. */
    void (*on_batch)(void *context);
    void *context;
};

/* Returns when both are up to date or, if the job follows, when the job ends. */
enum status indexer_run(struct index_round *round);

#endif
