/* terms.h - a text as the classifier and the clusterer read it: stems, as numbers. No I/O.
 *
 * Scripts without spaces are broken into words by ICU's dictionaries. */
#ifndef TIDINGS_TOPICS_TERMS_H
#define TIDINGS_TOPICS_TERMS_H

#include "app/core/words.h"

struct term {
    uint64_t stem; /* a hash, the same in every process and release */
    uint64_t word; /* the same of the folded word, before stemming */
    struct span written;
    enum word_kind kind;
    bool capitalised;
};

/* Fills `out` with the first `room` terms of `text`, and returns their number. `language` may be NULL. */
size_t terms_read(struct span text, const char *language, struct term *out, size_t room);

#endif
