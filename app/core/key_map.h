/* key_map.h - finds a pointer by a fingerprint, for a number of keys that is known beforehand. */
#ifndef TIDINGS_CORE_KEY_MAP_H
#define TIDINGS_CORE_KEY_MAP_H

#include "app/core/crypto.h"

struct key_map {
    struct key_map_entry *entries;
    size_t mask;
    uint64_t seed;
};

enum status key_map_make(struct arena *arena, size_t most_keys, struct key_map *out);

/* Where the key's pointer is kept: NULL until the caller stores one there. */
void **key_map_slot(struct key_map *map, struct fingerprint key);

#endif
