/* stem.h - what the inflected forms of a folded word (words.h) have in common.
 *
 * Snowball's stemmers do most languages. Czech, Slovak, Polish, Ukrainian and Persian get light ones of our own. */
#ifndef TIDINGS_CORE_STEM_H
#define TIDINGS_CORE_STEM_H

#include "app/core/words.h"

struct stemmer;

/* By a tag such as "pt-BR". NULL if `language` is, or if there is no stemmer for it. It lasts as the process does. */
struct stemmer *stemmer_for(const char *language);

/* Those for languages written in Latin letters, by index from 0; NULL past the last. */
struct stemmer *stemmer_latin(size_t index);
const char *stemmer_language(const struct stemmer *stemmer);

/* The stem, never empty, lasts until the next call and no longer than `folded`. A NULL stemmer gives `folded`. */
struct span stem_word(struct stemmer *stemmer, struct span folded);

#endif
