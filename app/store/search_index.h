/* search_index.h - keeps the search index in step with the articles, through the queue "search". */
#ifndef TIDINGS_STORE_SEARCH_INDEX_H
#define TIDINGS_STORE_SEARCH_INDEX_H

#include "app/store/db.h"

/* Indexes up to 2,000 of the articles that are waiting. *indexed is -1 if nothing was waiting. */
enum status search_index_some(struct db *db, struct arena *arena, int64_t *indexed);

#endif
