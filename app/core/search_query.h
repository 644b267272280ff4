/* search_query.h - from what a reader types to PostgreSQL's tsquery. No I/O.
 *
 * Words must all be there; "a phrase" in order; -word not; and OR joins its neighbours. No text is an error: what
 * cannot be read is passed by, as are the words past SEARCH_WORDS_MAX. */
#ifndef TIDINGS_CORE_SEARCH_QUERY_H
#define TIDINGS_CORE_SEARCH_QUERY_H

#include "app/core/buf.h"

enum { SEARCH_WORDS_MAX = 32 }; /* in a script without spaces, characters */

/* An article must match all that is set. */
struct search_terms {
    const char *typed;
    const char *region;
    const char *category;
    const char *publisher; /* its id */

    /* If any of these is set, at least one must match. */
    struct text_list any_phrases, any_categories, any_publishers;
};

/* Each is NULL where it would match everything. */
struct search_query {
    const char *candidates; /* what the index can answer alone */
    const char *matches;    /* what a candidate must also meet: word order, exclusions, and each stem's language */
    const char *scoring;    /* the words that make one relevant */
    const char *nearness;   /* the same, if there are several and their distance counts */
    bool has_words;
};

enum status search_query_make(struct arena *arena, const struct search_terms *terms, struct search_query *out);

#endif
