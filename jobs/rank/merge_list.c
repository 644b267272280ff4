#include "jobs/rank/merge_list.h"

bool merge_list_add(struct merge_list *merges, int64_t from, int64_t into)
{
    struct story_merge *items =
        arena_grow_array(merges->arena, merges->items, merges->count, &merges->capacity, sizeof *items);
    if (!items)
        return false;
    merges->items = items;
    items[merges->count++] = (struct story_merge){ from, into };
    return true;
}

/* Backwards, so that what became of `into` is already known. */
enum status merge_list_settle(struct merge_list *merges)
{
    merges->places = (struct id_map){ .arena = merges->arena };
    for (size_t i = merges->count; i-- > 0;) {
        merges->items[i].into = merge_list_outcome(merges, merges->items[i].into);
        id_map_put(&merges->places, merges->items[i].from, i);
    }
    return arena_status(merges->arena);
}

int64_t merge_list_outcome(const struct merge_list *merges, int64_t id)
{
    size_t place = 0;
    return id_map_get(&merges->places, id, &place) ? merges->items[place].into : id;
}
