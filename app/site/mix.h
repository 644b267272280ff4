/* mix.h - For you: a page mixed on demand from lanes (lane.h), each with a share that the reader's profile gives it.
 *
 * A run of pages shows a story once. What it has shown travels in the cursor, so nothing is stored. */
#ifndef TIDINGS_SITE_MIX_H
#define TIDINGS_SITE_MIX_H

#include "app/site/listing.h"
#include "app/site/visitor.h"

enum { MIX_RUN = 200 }; /* articles */

struct reason {
    const char *kind;    /* in the API: "followed_topic" */
    const char *subject; /* a topic, a publisher's name or words; or NULL */
};

struct mix {
    const char
        *fallback; /* why it is only the regional feed: no_profile, unavailable or busy. NULL if it is personal */
    const struct profile *profile;
    struct listing listing;
    const struct reason *reasons; /* one for each article */
};

/* Reads the reader's profile, unless the machine is too busy or it cannot be had, and sets `fallback` if so. */
enum status mix_begin(struct request *req, struct mix *mix);

/* Counts a mix against limits.personal_rate. */
bool mix_is_too_busy(const struct request *req);

/* Fills in the listing, whose selection must be set. Unless `is_personal`, a profile gives only its mutes. */
enum status mix_load(struct request *req, struct mix *mix, bool is_personal);

/* "Because you follow Sports" */
const char *mix_explain(struct arena *arena, const struct catalogue *words, const struct reason *reason);

#endif
