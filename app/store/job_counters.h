/* job_counters.h - the jobs' counts, which are summed in PostgreSQL, since a job may be brief and on any machine. */
#ifndef TIDINGS_STORE_JOB_COUNTERS_H
#define TIDINGS_STORE_JOB_COUNTERS_H

#include "app/core/channel.h"
#include "app/store/delivery_mark.h"

/* Counts one message, unless its fate is still open. */
void job_counters_note_delivery(enum channel channel, enum fate fate);

/* Whether this process has counted anything since it last saved. */
bool job_counters_are_unsaved(void);

/* Adds that to the sums. If it cannot, or a transaction is open, the counts wait for the next call. */
void job_counters_save(struct db *db);

/* Appends the sums, for Prometheus. */
enum status job_counters_expose(struct db *db, struct arena *arena, struct buf *out);

#endif
