/* picture_finding.h - what came of fetching a picture or a page, shared by all workers so that it is fetched once. */
#ifndef TIDINGS_STORE_PICTURE_FINDING_H
#define TIDINGS_STORE_PICTURE_FINDING_H

#include "app/store/db.h"

struct picture_finding {
    enum finding_kind {
        FINDING_CLAIMED, /* nothing yet: it is being fetched */
        FINDING_PICTURE, /* the detail is a stored picture's name */
        FINDING_LINK,    /* a page, and the detail is the address of its picture */
        FINDING_MOVED,   /* a page that is now at the detail */
        FINDING_REFUSAL, /* no picture, for the lasting reason in the detail */
        FINDING_FAILURE, /* the same, for a reason that may pass */
    } kind;
    const char *detail;
    int64_t lifetime; /* seconds from now */
};

/* ST_NOT_FOUND if nothing is known: the address is then the caller's to fetch, for `lease_ms` or as long as its
 * connection lasts. */
enum status finding_claim(struct db *db, struct arena *arena, struct fingerprint key, int64_t lease_ms,
                          struct picture_finding *out);

/* Ends the claim. A finding with no lifetime only gives it up. */
enum status finding_record(struct db *db, struct arena *arena, struct fingerprint key, struct picture_finding finding);

/* Deletes up to `most` whose time is over. */
enum status finding_expire(struct db *db, struct arena *arena, int64_t most, int64_t *expired);

#endif
