/* score.h - how a story stands in a view. No I/O.
 *
 * All weight decays at one rate, so time alone never changes an order, and a score need only be worked out when its
 * story changes. That makes a score a time: when the story's weight will have decayed to a fixed level. */
#ifndef TIDINGS_RANK_SCORE_H
#define TIDINGS_RANK_SCORE_H

#include "app/store/story_work.h"

#define TRENDING_HALF_LIFE (3 * HOUR)
#define TOP_HALF_LIFE (12 * HOUR)

struct score {
    unix_time top;            /* when a lone article, with no clicks, would have to come out to equal it */
    unix_time trending_until; /* TIME_NONE if it is not trending */
    int64_t owner;            /* the publisher, if it has only one */
};

/* By those of its articles that are in the view, of which there must be one. */
struct score score_in_view(const struct story_facts *story, struct view view, unix_time now);

/* Until when it is breaking, on a site with so many publishers; TIME_NONE unless its coverage has just jumped. */
unix_time score_breaking_until(const struct story_facts *story, int64_t site_publishers, unix_time now);

#endif
