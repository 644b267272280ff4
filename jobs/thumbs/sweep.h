/* sweep.h - deleting pictures, from the disk or from S3.
 *
 * Both work in small transactions, so neither may be called inside one. Any number may run beside any number of
 * `thumbs` jobs, and be killed at any moment: an article never names a picture that lacks a file, and whatever one
 * left half done the next one finishes. ST_UNAVAILABLE if files cannot be deleted; they are remembered. */
#ifndef TIDINGS_THUMBS_SWEEP_H
#define TIDINGS_THUMBS_SWEEP_H

#include "app/core/job.h"
#include "app/core/settings.h"
#include "app/store/db.h"

/* Each function adds to these. */
struct picture_sweep_totals {
    int64_t pictures; /* deleted, each with its three files */
    int64_t bytes;
    int64_t articles; /* that gave up their picture for the budget */
};

/* Deletes now every picture that has lost its last article. Call it once a takedown is committed. */
enum status sweep_unused_pictures(struct db *db, const struct settings *settings, struct picture_sweep_totals *totals);

/* The same; and then, while the rest take more than pictures.budget, takes the oldest off their articles and deletes
 * them too. It stops early when the job must. */
enum status sweep_pictures_to_budget(struct db *db, const struct settings *settings, const struct job *job,
                                     struct picture_sweep_totals *totals);

#endif
