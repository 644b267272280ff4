/* audience.h - tables of subscribers and of a campaign's progress that are only shown (db_json.h). */
#ifndef TIDINGS_STORE_AUDIENCE_H
#define TIDINGS_STORE_AUDIENCE_H

#include "app/store/db.h"

/* What is absent asks nothing. */
struct audience_filter {
    struct fingerprint key;
    const char *channel, *state;
};

/* Newest first, from below `before_id`. */
enum status audience_list(struct db *db, struct arena *arena, const struct audience_filter *filter, int64_t before_id,
                          int64_t most, struct db_rows *out);

/* Running totals of sent, delivered, opened and failed, oldest first: 61 rows at most, and none before it starts. */
enum status audience_progress(struct db *db, struct arena *arena, int64_t campaign_id, struct db_rows *out);

#endif
