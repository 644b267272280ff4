/* visit.h - one poll of one source: what to ask, and what to make of the reply. */
#ifndef TIDINGS_FETCH_VISIT_H
#define TIDINGS_FETCH_VISIT_H

#include "app/store/source_poll.h"
#include "jobs/fetch/fetcher.h"

struct visit {
    struct claimed_source source;
    struct fetch_request request;
};

struct visit_outcome {
    enum { VISIT_READ, VISIT_UNCHANGED, VISIT_FAILED, VISIT_OVERTAKEN } kind;
    const char *result; /* as the source's status shows it */
    size_t added;
    size_t edited;
};

/* Copies what it needs of `source` into `arena`. */
enum status visit_plan(struct arena *arena, const struct claimed_source *source, struct visit *out);

/* Stores the reply's articles and the source's new state, together or not at all. What is wrong with the source is an
 * outcome; a status other than ST_OK means that the database failed. It may reset `arena`. */
enum status visit_conclude(struct db *db, struct arena *arena, const struct fetch_settings *settings,
                           const struct visit *visit, const struct fetch_reply *reply, struct visit_outcome *out);

#endif
