/* id_map.h - finds a place in an array by an id. It grows as needed. */
#ifndef TIDINGS_CORE_ID_MAP_H
#define TIDINGS_CORE_ID_MAP_H

#include <stdint.h>

#include "app/core/arena.h"

/* All zero but for the arena is an empty one. */
struct id_map {
    struct arena *arena;
    struct id_map_entry *entries;
    size_t count, capacity;
};

/* `id` is not 0. It replaces any place that the id had. False for want of memory. */
bool id_map_put(struct id_map *map, int64_t id, size_t place);

/* False if the id has no place. `place` may be NULL. */
bool id_map_get(const struct id_map *map, int64_t id, size_t *place);

#endif
