/* keywords.h - what a text's words say of its category, by the list for its language in conf/topics. No I/O. */
#ifndef TIDINGS_TOPICS_KEYWORDS_H
#define TIDINGS_TOPICS_KEYWORDS_H

#include "jobs/topics/terms.h"

enum { KEYWORD_CATEGORIES = 29 }; /* built_in_categories, less "general" */

/* In the order of built_in_categories. A weak keyword counts 1, a likely one 2 and a strong one 4. */
struct keyword_scores {
    float of[KEYWORD_CATEGORIES];
};

/* The first `title_count` terms are the title's, and count for more. All zero for a language that has no list. */
struct keyword_scores keywords_score(const char *language, const struct term *terms, size_t count, size_t title_count);

#endif
