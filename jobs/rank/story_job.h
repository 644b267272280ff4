/* story_job.h - the part of `tidings rank` that clusters and ranks stories.
 *
 * A batch of the queue is clustered, ranked and settled in one transaction, so the job may be killed at any moment. */
#ifndef TIDINGS_RANK_STORY_JOB_H
#define TIDINGS_RANK_STORY_JOB_H

#include "jobs/rank/gathering.h"

struct story_totals {
    size_t tasks;
    size_t articles; /* clustered */
    size_t merges;
    size_t stories; /* ranked */
};

/* Does one batch, if any is due, and adds to *totals. *more: another may be due at once. */
enum status story_job_step(struct db *db, struct gathering *gathering, struct story_totals *totals, bool *more);

#endif
