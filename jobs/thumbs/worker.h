/* worker.h - the job that makes thumbnails: many downloads at once, one decoding at a time, newest articles first. */
#ifndef TIDINGS_THUMBS_WORKER_H
#define TIDINGS_THUMBS_WORKER_H

#include "app/core/job.h"
#include "app/core/settings.h"
#include "app/store/db.h"

/* Of articles. */
struct thumbs_totals {
    size_t claimed, settled;
    size_t pictured;
    size_t bare; /* left without, for a reason that is kept with the task */
    size_t retrying;
};

struct thumbs_round {
    struct db *db;
    const struct settings *settings;
    const struct job *job;
    void (*on_progress)(void *context);
    void *context;

    struct thumbs_totals totals;
    bool shelf_failed; /* it was the disk or S3 that ended the round */
};

/* Until nothing is due or, if the job follows, until it must stop. Tasks that wait only for a site's turn count as due.
 * Whatever ends it, the tasks in hand go back to the queue with no attempt spent. */
enum status thumbs_run(struct thumbs_round *round);

#endif
