/* gathering.h - the clusterer on the live site, with its memory kept in PostgreSQL. */
#ifndef TIDINGS_RANK_GATHERING_H
#define TIDINGS_RANK_GATHERING_H

#include "app/store/story_work.h"
#include "jobs/rank/cluster.h"

/* Start with all zero but for the window. */
struct gathering {
    int64_t window;
    struct clusterer *clusterer; /* loaded when it is first needed */
    int64_t revision;            /* of the stored profiles that it has */
};

/* Puts new and edited articles into stories, under story_lock(). It first takes in what other copies of the job have
 * done. Leaves `merges` settled, and adds to *clustered. */
enum status gathering_add(struct gathering *gathering, struct db *db, struct arena *arena, struct int_list articles,
                          struct merge_list *merges, size_t *clustered);

/* Frees its memory. Call it too whenever a transaction with gathering_add() in it does not commit. */
void gathering_forget(struct gathering *gathering);

#endif
