#include "app/core/id_map.h"

enum { FIRST_CAPACITY = 64 };

struct id_map_entry {
    int64_t id; /* 0 if the entry is free */
    size_t place;
};

static struct id_map_entry *find(const struct id_map *map, int64_t id)
{
    const size_t mask = map->capacity - 1;
    size_t at = (size_t)((uint64_t)id * UINT64_C(0x9E3779B97F4A7C15) >> 32) & mask; /* Fibonacci hashing */
    while (map->entries[at].id && map->entries[at].id != id)
        at = (at + 1) & mask;
    return &map->entries[at];
}

static bool grow(struct id_map *map)
{
    struct id_map larger = { map->arena, NULL, map->count, map->capacity ? 2 * map->capacity : FIRST_CAPACITY };
    larger.entries = arena_alloc_array(map->arena, larger.capacity, sizeof *larger.entries);
    if (!larger.entries)
        return false;
    for (size_t i = 0; i < map->capacity; i++)
        if (map->entries[i].id)
            *find(&larger, map->entries[i].id) = map->entries[i];
    *map = larger;
    return true;
}

bool id_map_put(struct id_map *map, int64_t id, size_t place)
{
    if (4 * map->count >= 3 * map->capacity && !grow(map))
        return false;
    struct id_map_entry *entry = find(map, id);
    map->count += !entry->id;
    *entry = (struct id_map_entry){ id, place };
    return true;
}

bool id_map_get(const struct id_map *map, int64_t id, size_t *place)
{
    const struct id_map_entry *entry = map->count ? find(map, id) : NULL;
    if (!entry || !entry->id)
        return false;
    if (place)
        *place = entry->place;
    return true;
}
