/* vocabulary.h - the words of the stories that are open: how many stories have each, and the latest to lean on it. */
#ifndef TIDINGS_RANK_VOCABULARY_H
#define TIDINGS_RANK_VOCABULARY_H

#include <stdint.h>

#include "app/core/arena.h"

enum { POSTINGS_MAX = 64 }; /* so the cost of a look-up does not grow with the number of stories */

struct vocabulary_entry {
    uint32_t key;
    uint32_t stories;
    uint32_t posted; /* ever; `postings` is a ring of the latest */
    float scratch;   /* the caller's, who leaves it 0 */
    uint32_t *postings;
};

/* All zero but for the arena is an empty one. */
struct vocabulary {
    struct arena *arena;
    struct vocabulary_entry *entries; /* by number; they move when one is added */
    size_t count, capacity;
    struct vocabulary_place *places;
    size_t place_count;
};

/* The key's number, which is new if the key is. False for want of memory. */
bool vocabulary_number(struct vocabulary *vocabulary, uint32_t key, uint32_t *out);

/* Notes that `story` leans on the word, unless that was noted lately. */
void vocabulary_post(struct vocabulary *vocabulary, uint32_t number, uint32_t story);

static inline size_t vocabulary_posting_count(const struct vocabulary_entry *entry)
{
    return entry->posted < POSTINGS_MAX ? entry->posted : POSTINGS_MAX;
}

#endif
