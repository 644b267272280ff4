/* caller.h - asking the operator's own site for a page, as a reader would. It follows no redirect.
 *
 * The operator chose the address, so it may be a private one; but with fetch.public off no other host is looked up. */
#ifndef TIDINGS_UPKEEP_CALLER_H
#define TIDINGS_UPKEEP_CALLER_H

#include "app/core/clock.h"
#include "app/core/settings.h"

struct caller_answer {
    long code;
    struct span type;
    struct span body;     /* its first megabyte */
    const char *location; /* of a redirect */
    int64_t clock_ahead;  /* of ours, in seconds and at least, by its Date */
};

/* `header` may be NULL. ST_DENIED if the settings forbid asking; ST_INVALID for a bad certificate; ST_UNAVAILABLE if
 * there is no answer. */
enum status caller_get(struct arena *arena, const struct settings *settings, const char *url, const char *header,
                       struct caller_answer *out);

#endif
