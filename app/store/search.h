/* search.h - pages of the articles that match a query.
 *
 * By relevance, the newest SEARCH_BLOCK matches are ranked, then the next as many, and so on: in news an old perfect
 * match should not come first, and so a common word costs what a rare one does. */
#ifndef TIDINGS_STORE_SEARCH_H
#define TIDINGS_STORE_SEARCH_H

#include "app/store/search_walk.h"
#include "app/store/stores.h"

enum { SEARCH_BLOCK = 200 };

/* All zero is the start. It is numbers alone, so a cursor can carry it. */
struct search_place {
    struct position after;    /* the block begins after this */
    struct position floor;    /* and ends with this. Unset between blocks, */
    struct search_match last; /* as is this, which was the last shown */
};

struct search_request {
    struct search_terms terms;
    unix_time from, before; /* TIME_NONE for no bound */
    bool by_relevance;
    int64_t limit;
    struct search_place place;
};

struct search_page {
    struct article_page articles; /* a page may be short, or empty, and still have more after it */
    struct search_place next;
};

/* With no words and no publisher asked for, nothing matches. */
enum status search_page(struct stores *stores, struct arena *arena, const struct search_request *request,
                        struct search_page *out);

#endif
