#include "app/core/key_map.h"

struct key_map_entry {
    struct fingerprint key;
    void *value;
};

enum status key_map_make(struct arena *arena, size_t most_keys, struct key_map *out)
{
    size_t size = 2;
    while (size <= 2 * most_keys)
        size *= 2;
    *out = (struct key_map){ .entries = arena_alloc_array(arena, size, sizeof *out->entries), .mask = size - 1 };
    /* Or a stranger could search for texts that all land in one place. */
    random_fill(&out->seed, sizeof out->seed);
    return out->entries ? ST_OK : status_fail(ST_NO_MEMORY, "out of memory");
}

void **key_map_slot(struct key_map *map, struct fingerprint key)
{
    size_t at = (size_t)hash_quick((struct span){ (const char *)key.bytes, sizeof key.bytes }, map->seed) & map->mask;
    while (map->entries[at].value && !fingerprint_equal(map->entries[at].key, key))
        at = (at + 1) & map->mask;
    map->entries[at].key = key;
    return &map->entries[at].value;
}
