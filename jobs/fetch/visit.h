/* visit.h - one request under one claim of a source: what to ask, and what to make of the reply.
 *
 * Most sources take one visit, their poll. Whatever else one needs (robots.txt, an API's next page, an index's
 * sitemaps, articles' pages) is a visit of its own, a follow-up, which waits for the site's turn like any other. */
#ifndef TIDINGS_FETCH_VISIT_H
#define TIDINGS_FETCH_VISIT_H

#include "app/store/source_link.h"
#include "app/store/source_poll.h"
#include "jobs/fetch/fetcher.h"

enum { LONGEST_RESULT = 300 };

struct visit {
    struct claimed_source source;
    enum { STEP_POLL, STEP_ROBOTS, STEP_LINK, STEP_NONE } step;
    struct fetch_request
        request; /* if its `url` is NULL there is nothing to fetch, and the visit is concluded at once */
    bool wants_poll;
    struct source_link link; /* STEP_LINK */
    const char *refusal;     /* why robots.txt rules the poll out */
    int64_t wait_ms;         /* STEP_NONE: until another site's turn */
};

struct visit_outcome {
    enum { VISIT_READ, VISIT_UNCHANGED, VISIT_FAILED, VISIT_OVERTAKEN, VISIT_FOLLOW_UP } kind;
    const char *result; /* as the source's status shows it; of a follow-up, only what went wrong */
    size_t added;
    size_t edited;
    bool has_links_due;
    bool has_failed_link; /* of a whole trip */
    bool has_hub_changed;
};

/* Plans the source's poll or, without `wants_poll`, its next link. Copies what it needs of `source` into `arena`. */
enum status visit_plan(struct db *db, struct arena *arena, const struct settings *settings,
                       const struct claimed_source *source, bool wants_poll, struct visit *out);

/* Stores the reply's articles and the source's new state, together or not at all. What is wrong with the source is an
 * outcome; a status other than ST_OK means that the database failed. `reply` is NULL if nothing was fetched. It may
 * reset `arena`. */
enum status visit_conclude(struct db *db, struct arena *arena, const struct settings *settings,
                           const struct visit *visit, const struct fetch_reply *reply, struct visit_outcome *out);

#endif
