/* filing.h - what ingest says of a new or edited article: its language, its labels, and the categories that the rules,
 * its tags and address, and its text give it.
 *
 * The process keeps the rules and the models that it has needed, and reads them again when their edition changes. */
#ifndef TIDINGS_INGEST_FILING_H
#define TIDINGS_INGEST_FILING_H

#include "app/core/settings.h"
#include "jobs/ingest/ingest.h"

/* For the whole process: the operator's own categories, and those that may be guessed. `settings` must last. */
void filing_configure(const struct settings *settings);

/* For one batch. Set the first four. */
struct filer {
    struct db *db;
    struct arena *arena;
    const struct ingest_batch *batch;
    int64_t edition; /* from intake_begin() */
    bool has_polled;
    const char *likely_language; /* that of most of the batch */
};

/* Sets record->filing, and its language if it has none. *dropped_by is the id of a rule that drops it, or 0. */
enum status filing_decide(struct filer *filer, struct article_record *record, int64_t *dropped_by);

#endif
