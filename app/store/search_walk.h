/* search_walk.h - finds a query's matches, newest first, at a cost that does not depend on how many there are.
 *
 * PostgreSQL's index of words gives all matches in no order, which for a common word is most of the archive. So we
 * read articles in order while matches are dense, and otherwise ask the index about a stretch of time that should hold
 * few. Every statement has a bound on its rows, and the walk has one on its time. */
#ifndef TIDINGS_STORE_SEARCH_WALK_H
#define TIDINGS_STORE_SEARCH_WALK_H

#include "app/core/search_query.h"
#include "app/store/article.h"

struct search_match {
    struct position position;
    int64_t score;
};

struct search_walk {
    const struct search_query *query;
    unix_time earliest;
    size_t wanted;
    struct position reached; /* where to start; afterwards, where to go on */

    bool ended; /* nothing matches past `reached` */
    struct search_match *matches;
    size_t count; /* fewer than wanted if it has ended, or its time was up */
};

enum status search_walk(struct db *db, struct arena *arena, struct search_walk *walk);

#endif
