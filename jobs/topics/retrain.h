/* retrain.h - the part of `tidings rank` that keeps categories up to date.
 *
 * It applies the operator's new and removed rules to past articles, and trains the model of each language that has
 * gained enough labelled articles. Any number of copies may run. When nothing is due it costs one statement. */
#ifndef TIDINGS_TOPICS_RETRAIN_H
#define TIDINGS_TOPICS_RETRAIN_H

#include "app/core/job.h"
#include "app/core/settings.h"
#include "app/store/db.h"

struct retrain_totals {
    size_t models;   /* trained */
    size_t articles; /* whose categories or labels changed, or that a rule dropped */
};

/* Does what is due and adds to *totals; it does not follow. Call it outside a transaction. It uses memory of its own.
 */
enum status topics_retrain(struct db *db, const struct settings *settings, const struct job *job,
                           struct retrain_totals *totals);

#endif
