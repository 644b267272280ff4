/* language_guess.h - the language of a text that declares none: by its script, then its common words and letters.
 * No I/O. */
#ifndef TIDINGS_TOPICS_LANGUAGE_GUESS_H
#define TIDINGS_TOPICS_LANGUAGE_GUESS_H

#include "app/core/text.h"

/* A code such as "cs", which lasts as the process does, or NULL if the text does not tell. `likely`, which may be
 * NULL, is the code of the texts around it, and is the answer if nothing speaks more for another. */
const char *language_guess(struct span title, struct span summary, const char *likely);

/* Whose stems and keywords to read a text with when its language could not be told. Never NULL, and never shown. */
const char *language_presume(struct span title, struct span summary);

enum { LANGUAGE_POLL_MAX = 8 };

/* Finds the `likely` language of a feed's items or a table's rows. Start with all zero. */
struct language_poll {
    const char *languages[LANGUAGE_POLL_MAX];
    size_t votes[LANGUAGE_POLL_MAX];
    size_t total;
};

/* NULL is no vote. */
void language_poll_add(struct language_poll *poll, const char *language);

/* The language with over two thirds of the votes, or NULL. */
const char *language_poll_winner(const struct language_poll *poll);

#endif
