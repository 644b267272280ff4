/* trip.h - the visits that one poller makes to one source in a row, and their sum. No I/O. */
#ifndef TIDINGS_FETCH_TRIP_H
#define TIDINGS_FETCH_TRIP_H

#include "jobs/fetch/visit.h"

struct trip {
    struct visit visit; /* the latest */
    bool wants_poll;    /* it is yet to be made */
    bool has_links_due;
    struct visit_outcome sum;
    size_t links_asked;
    size_t added_by_links;
    char poll_result[4 * LONGEST_RESULT + 1];
    char problem[4 * LONGEST_RESULT + 1]; /* the latest with a link */
};

void trip_start(struct trip *trip, const struct due_source *due);

/* Adds the outcome of the latest visit, and returns whether the source needs another. */
bool trip_note(struct trip *trip, const struct visit_outcome *outcome);

struct visit_outcome trip_outcome(struct arena *arena, const struct trip *trip);

#endif
