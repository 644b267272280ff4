/* merge_list.h - the merges of a run of the clusterer, and where each story ended up. */
#ifndef TIDINGS_RANK_MERGE_LIST_H
#define TIDINGS_RANK_MERGE_LIST_H

#include "app/core/id_map.h"

struct story_merge {
    int64_t from, into;
};

/* All zero but for the arena is an empty one. */
struct merge_list {
    struct arena *arena;
    struct story_merge *items;
    size_t count, capacity;
    struct id_map places; /* by `from` */
};

/* False for want of memory. */
bool merge_list_add(struct merge_list *merges, int64_t from, int64_t into);

/* Whether the story `id` was merged away. */
bool merge_list_has(const struct merge_list *merges, int64_t id);

/* After the last is added: makes each `into` a story that was not merged away in its turn. */
void merge_list_settle(struct merge_list *merges);

/* Of a settled list: the id that the story `id` has now. */
int64_t merge_list_outcome(const struct merge_list *merges, int64_t id);

#endif
