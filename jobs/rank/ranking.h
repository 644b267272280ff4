/* ranking.h - brings the boards and the breaking marks up to date for the stories that have changed. */
#ifndef TIDINGS_RANK_RANKING_H
#define TIDINGS_RANK_RANKING_H

#include "app/store/story_work.h"
#include "jobs/rank/merge_list.h"

/* `ids` are articles or stories, and `merges` what has just been merged. Under story_lock(). Adds to *ranked. */
enum status ranking_update(struct db *db, struct arena *arena, struct int_list ids, const struct merge_list *merges,
                           size_t *ranked);

#endif
