/* lexicon.h - a word file of conf/topics, as a table to look words up in.
 *
 * A file has headings, "[sports]", and under each, lines of one kind of entry: "strong: football world_cup".
 * The files are our own, so a fault in one asserts, and nothing is allocated. */
#ifndef TIDINGS_TOPICS_LEXICON_H
#define TIDINGS_TOPICS_LEXICON_H

#include "app/core/embedded.h"
#include "app/core/text.h"

enum { LEXICON_SLOTS = 1 << 14, LEXICON_HEADINGS_MAX = 64 };

struct lexicon_entry {
    uint64_t key; /* a hash; 0 in an empty slot. Several entries may share one */
    uint32_t detail;
    uint8_t heading;
    uint8_t weight;
    uint8_t flags;
};

/* Start with a static one. */
struct lexicon {
    struct span headings[LEXICON_HEADINGS_MAX];
    size_t heading_count;
    size_t count;
    struct lexicon_entry slots[LEXICON_SLOTS];
};

/* Calls lexicon_add() for one entry of the file, which stands under the lexicon's last heading. */
typedef void lexicon_reader(struct lexicon *lexicon, const struct embedded *file, struct span kind, struct span entry);

/* Does nothing if it is loaded already. */
void lexicon_load(struct lexicon *lexicon, const struct embedded *file, lexicon_reader *read);

/* Under the last heading. An entry that is there already is not doubled. */
void lexicon_add(struct lexicon *lexicon, struct lexicon_entry entry);

/* The entry for `key` that follows `after`, or the first if that is NULL. NULL at the end. */
static inline const struct lexicon_entry *lexicon_find(const struct lexicon *lexicon, uint64_t key,
                                                       const struct lexicon_entry *after)
{
    for (uint64_t at = after ? (uint64_t)(after - lexicon->slots) + 1 : key;; at++) {
        const struct lexicon_entry *entry = &lexicon->slots[at % LEXICON_SLOTS];
        if (!entry->key)
            return NULL;
        if (entry->key == key)
            return entry;
    }
}

/* The key of a phrase, from that of its words so far (0 for none) and the hash of the next. */
static inline uint64_t phrase_key(uint64_t so_far, uint64_t word)
{
    return so_far * UINT64_C(0x9E3779B97F4A7C15) + word;
}

#endif
