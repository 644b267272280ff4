/* page_store.h - finished replies in this process's own memory, within a fixed budget. No I/O. */
#ifndef TIDINGS_HTTP_PAGE_STORE_H
#define TIDINGS_HTTP_PAGE_STORE_H

#include "app/core/crypto.h"
#include "app/http/reply.h"

struct cached_page {
    int64_t made_ms; /* when its making began, by clock_now_ms(); 0 if there is no page */
    struct reply reply;
};

/* All zero is empty. */
struct page_store {
    struct stored_page *places[2048];
    size_t bytes;
    size_t next_evicted;
};

/* However old it is. Its bytes last until the next page_store_put(). */
struct cached_page page_store_get(const struct page_store *store, struct fingerprint key);

/* Keeps a copy, if it can. `page` must not point into the store. */
void page_store_put(struct page_store *store, struct fingerprint key, const struct cached_page *page);
void page_store_free(struct page_store *store);

#endif
