/* cluster.h - gathers articles into stories, one article at a time. No I/O.
 *
 * An article starts as a story of its own. Whenever a story changes it is compared with the few others that share its
 * rarest words, and merged with the closest if that is close enough; so a later article can unite two earlier stories.
 * The cost of an article does not depend on how many stories are open. */
#ifndef TIDINGS_RANK_CLUSTER_H
#define TIDINGS_RANK_CLUSTER_H

#include "jobs/rank/merge_list.h"
#include "jobs/rank/profile.h"

/* Of stories with one article, and as many again with several. It bounds memory, and the time that a restart takes. */
enum { OPEN_STORIES_MAX = 50000 };

struct clusterer;

/* Stories further apart than `window` seconds are never merged. NULL for want of memory. After any other failure,
 * the only use of a clusterer is clusterer_free(). */
struct clusterer *clusterer_create(int64_t window);
void clusterer_free(struct clusterer *clusterer);

/* Appends the merges that follow, in each of which the larger story keeps its id, or of two equals the older.
 * If it has been added before, it was edited: a story of that
 * article alone is made anew, and any other is left as it is. */
enum status clusterer_add(struct clusterer *clusterer, const struct article_text *article, struct merge_list *merges);

/* Now and then, forgets the stories that nothing published from `now` on can join, and those past OPEN_STORIES_MAX. */
enum status clusterer_advance(struct clusterer *clusterer, unix_time now);

/* The rest is for keeping its state elsewhere. */

/* Takes a story back as it was given out, in place of any with its id. One with no articles is only removed. */
enum status clusterer_restore(struct clusterer *clusterer, const struct story_profile *profile);

/* False if no open story has this id. */
bool clusterer_profile(const struct clusterer *clusterer, int64_t id, struct story_profile *out);

#endif
