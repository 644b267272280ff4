/* inbox_worker.h - the job that empties the inbox. A push is stored and marked done in one transaction. */
#ifndef TIDINGS_INGEST_INBOX_WORKER_H
#define TIDINGS_INGEST_INBOX_WORKER_H

#include "app/core/job.h"
#include "app/core/settings.h"
#include "app/store/db.h"

struct inbox_totals {
    size_t pushes;
    size_t failed;
    size_t added;
    size_t edited;
    size_t retracted;
};

struct inbox_round {
    struct db *db;
    const struct settings *settings;
    const struct job *job;
    struct inbox_totals totals;
};

/* A push that cannot be stored does not make it fail. */
enum status inbox_worker_run(struct inbox_round *round);

#endif
