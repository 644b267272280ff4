/* paging.h - the addresses of a JSON API's pages. No I/O. */
#ifndef TIDINGS_FETCH_PAGING_H
#define TIDINGS_FETCH_PAGING_H

#include "jobs/fetch/fetcher.h"
#include "jobs/parse/feed.h"

/* The address to ask for a source's first page: WordPress sends pictures, authors and terms only on request. */
const char *paging_first(struct arena *arena, const struct recipe *recipe, const char *url);

/* By the recipe's `next` and `page-param`, or else by the Link header or a usual field. NULL if there is none. */
const char *paging_next(struct arena *arena, const struct recipe *recipe, const struct fetch_reply *reply,
                        const struct feed *page);

#endif
