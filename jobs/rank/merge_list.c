#include "jobs/rank/merge_list.h"

bool merge_list_add(struct merge_list *merges, int64_t from, int64_t into)
{
    struct story_merge *items =
        arena_grow_array(merges->arena, merges->items, merges->count, &merges->capacity, sizeof *items);
    merges->places.arena = merges->arena;
    if (!items || !id_map_put(&merges->places, from, merges->count))
        return false;
    merges->items = items;
    items[merges->count++] = (struct story_merge){ from, into };
    return true;
}

bool merge_list_has(const struct merge_list *merges, int64_t id)
{
    return id_map_get(&merges->places, id, NULL);
}

/* Backwards, so that what became of `into` is already known. */
void merge_list_settle(struct merge_list *merges)
{
    for (size_t i = merges->count; i-- > 0;)
        merges->items[i].into = merge_list_outcome(merges, merges->items[i].into);
}

int64_t merge_list_outcome(const struct merge_list *merges, int64_t id)
{
    size_t place = 0;
    return id_map_get(&merges->places, id, &place) ? merges->items[place].into : id;
}
