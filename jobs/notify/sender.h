/* sender.h - `tidings send`: generates batches, and sends them. Any number may run, and be killed, at once. */
#ifndef TIDINGS_NOTIFY_SENDER_H
#define TIDINGS_NOTIFY_SENDER_H

#include "app/core/job.h"
#include "app/store/campaign.h"

struct sender_options {
    struct db *db;
    const struct settings *settings;
    const struct job *job;
    bool generates; /* also starts alerts and digests, and prunes */
    bool delivers;

    /* Called a few times a second while there is work; may be NULL. */
    void (*on_progress)(void *context, const struct campaign_counts *totals);
    void *context;
};

struct sender;

/* What the options point to must outlive it. */
enum status sender_create(const struct sender_options *options, struct sender **out);

/* Frees it. `st` is how its last run ended, and is returned. */
enum status sender_end(struct sender *sender, enum status st);

/* Until nothing is due or, if the job follows, until it ends; what is in flight then is awaited and recorded. After
 * ST_UNAVAILABLE it may be called again, and goes on with the batches that no other sender has taken meanwhile. */
enum status sender_run(struct sender *sender);

/* What this sender has recorded. */
struct campaign_counts sender_totals(const struct sender *sender);

#endif
