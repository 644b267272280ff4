/* words.h - the words of a text in any script, in the form in which they are compared.
 *
 * Folding removes case, accents and Arabic vowel marks, and unites the forms of one letter. Stored indexes and models
 * hold folded words, so a change here needs them built anew. */
#ifndef TIDINGS_CORE_WORDS_H
#define TIDINGS_CORE_WORDS_H

#include "app/core/text.h"

enum { WORD_MAX = 64 }; /* bytes; a longer word is cut */

enum word_kind {
    WORD_LETTERS,  /* perhaps with digits among them */
    WORD_NUMBER,   /* without its separators: "1,500" and "1.500" are "1500" */
    WORD_UNSPACED, /* a whole run of Chinese, Japanese, Korean, Thai, Lao, Khmer or Burmese, as it is written */
};

struct word {
    struct span written;
    struct span folded; /* lasts until the next word is read */
    enum word_kind kind;
    bool capitalised;
};

/* Start with `struct word_reader reader = { .rest = text };`. */
struct word_reader {
    struct span rest;
    char storage[WORD_MAX];
};

/* False at the end. An apostrophe or a hyphen ends a word, and "'s" is dropped. */
bool words_next(struct word_reader *reader, struct word *out);

#endif
