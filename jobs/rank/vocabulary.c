#include "jobs/rank/vocabulary.h"

#include <string.h>

enum { FIRST_PLACES = 1 << 10, FIRST_POSTINGS = 4 };

struct vocabulary_place {
    uint32_t key;
    uint32_t number; /* plus one, so that 0 is an empty place */
};

static struct vocabulary_place *find(const struct vocabulary *vocabulary, uint32_t key)
{
    const size_t mask = vocabulary->place_count - 1;
    size_t at = key & mask;
    while (vocabulary->places[at].number && vocabulary->places[at].key != key)
        at = (at + 1) & mask;
    return &vocabulary->places[at];
}

static bool grow_places(struct vocabulary *vocabulary)
{
    const size_t count = vocabulary->place_count ? 4 * vocabulary->place_count : FIRST_PLACES;
    struct vocabulary_place *places = arena_alloc_array(vocabulary->arena, count, sizeof *places);
    if (!places)
        return false;
    vocabulary->places = places;
    vocabulary->place_count = count;
    for (uint32_t i = 0; i < vocabulary->count; i++)
        *find(vocabulary, vocabulary->entries[i].key) = (struct vocabulary_place){ vocabulary->entries[i].key, i + 1 };
    return true;
}

bool vocabulary_number(struct vocabulary *vocabulary, uint32_t key, uint32_t *out)
{
    if (2 * vocabulary->count >= vocabulary->place_count && !grow_places(vocabulary))
        return false;
    struct vocabulary_place *place = find(vocabulary, key);
    if (!place->number) {
        struct vocabulary_entry *entries = arena_grow_array(vocabulary->arena, vocabulary->entries, vocabulary->count,
                                                            &vocabulary->capacity, sizeof *entries);
        if (!entries)
            return false;
        vocabulary->entries = entries;
        entries[vocabulary->count++] = (struct vocabulary_entry){ .key = key };
        *place = (struct vocabulary_place){ key, (uint32_t)vocabulary->count };
    }
    *out = place->number - 1;
    return true;
}

void vocabulary_post(struct vocabulary *vocabulary, uint32_t number, uint32_t story)
{
    struct vocabulary_entry *entry = &vocabulary->entries[number];
    const uint32_t posted = entry->posted;
    if (posted && entry->postings[(posted - 1) % POSTINGS_MAX] == story)
        return;
    /* Most words are rare, so a ring starts small. */
    if (!posted || (posted >= FIRST_POSTINGS && posted < POSTINGS_MAX && !(posted & (posted - 1)))) {
        uint32_t *postings =
            arena_alloc_array(vocabulary->arena, posted ? 2 * posted : FIRST_POSTINGS, sizeof *postings);
        if (!postings)
            return;
        if (posted)
            memcpy(postings, entry->postings, posted * sizeof *postings);
        entry->postings = postings;
    }
    entry->postings[entry->posted++ % POSTINGS_MAX] = story;
}
