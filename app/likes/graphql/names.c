#include "app/likes/graphql/names.h"

#include "app/core/crypto.h"

/* A tree in which each level is chosen by two more bits of the name's hash: it never needs to grow or be balanced. */
struct name_entry {
    struct name_entry *below[4];
    struct span name;
    void *value;
};

void *names_find(const struct names *names, struct span name)
{
    const struct name_entry *entry = names->root;
    for (uint64_t hash = hash_quick(name, 0); entry && !span_equal(entry->name, name); hash >>= 2)
        entry = entry->below[hash & 3];
    return entry ? entry->value : NULL;
}

void *names_add(struct names *names, struct arena *arena, struct span name, void *value)
{
    struct name_entry **place = &names->root;
    for (uint64_t hash = hash_quick(name, 0); *place; hash >>= 2) {
        if (span_equal((*place)->name, name))
            return (*place)->value;
        place = &(*place)->below[hash & 3];
    }
    *place = arena_alloc(arena, sizeof **place);
    if (*place)
        **place = (struct name_entry){ .name = name, .value = value };
    return NULL;
}
