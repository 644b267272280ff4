/* page_cache.h - finished replies, kept for web.page_ttl: compressed in memcached for all machines, and in each
 * process in the form that its clients take.
 *
 * When a page expires, one process makes it anew while the others serve the old one. If no store can answer, a page
 * that is minutes old is served rather than none. */
#ifndef TIDINGS_HTTP_PAGE_CACHE_H
#define TIDINGS_HTTP_PAGE_CACHE_H

#include "app/http/request.h"

struct page_recipe {
    /* Names everything that the reply depends on, in one spelling: build it from values read, not from the query. */
    struct span key;
    /* Most addresses of its kind are asked for once, so it is cached only when it is asked for again. */
    bool often_unique;
    enum status (*draft)(struct request *req, const void *context);
    const void *context;
};

/* Leaves req->finished or a draft, as a handler does. */
enum status page_cache_serve(struct request *req, const struct page_recipe *recipe);

#endif
