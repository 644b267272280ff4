#include "app/http/page_store.h"

#include <stdlib.h>

#define BUDGET (5 * MIB)
#define LARGEST_PAGE (BUDGET / 16)

enum { PLACES_PER_KEY = 4 };

struct stored_page {
    struct fingerprint key;
    struct cached_page page;
    size_t size;
    char bytes[];
};

static size_t first_place(const struct page_store *store, struct fingerprint key)
{
    size_t number = 0;
    memcpy(&number, key.bytes, sizeof number);
    return number % (COUNT_OF(store->places) / PLACES_PER_KEY) * PLACES_PER_KEY;
}

struct cached_page page_store_get(const struct page_store *store, struct fingerprint key)
{
    struct stored_page *const *places = &store->places[first_place(store, key)];
    for (size_t i = 0; i < PLACES_PER_KEY; i++)
        if (places[i] && fingerprint_equal(places[i]->key, key))
            return places[i]->page;
    return (struct cached_page){ 0 };
}

static void evict(struct page_store *store, size_t place)
{
    store->bytes -= store->places[place] ? store->places[place]->size : 0;
    free(store->places[place]);
    store->places[place] = NULL;
}

static int64_t made_ms(const struct stored_page *stored)
{
    return stored ? stored->page.made_ms : 0;
}

/* The key's own place, or else an empty one, or else that of the oldest page. */
static size_t place_for(const struct page_store *store, struct fingerprint key)
{
    const size_t first = first_place(store, key);
    size_t oldest = first;
    for (size_t at = first; at < first + PLACES_PER_KEY; at++) {
        if (store->places[at] && fingerprint_equal(store->places[at]->key, key))
            return at;
        if (made_ms(store->places[at]) < made_ms(store->places[oldest]))
            oldest = at;
    }
    return oldest;
}

void page_store_put(struct page_store *store, struct fingerprint key, const struct cached_page *page)
{
    const struct reply *reply = &page->reply;
    const size_t size = sizeof(struct stored_page) + reply->headers.len + reply->body.len;
    const size_t place = place_for(store, key);
    evict(store, place);
    if (size > LARGEST_PAGE)
        return;
    while (store->bytes + size > BUDGET)
        evict(store, store->next_evicted++ % COUNT_OF(store->places));

    struct stored_page *stored = malloc(size);
    if (!stored)
        return;
    *stored = (struct stored_page){ .key = key, .page = *page, .size = size };
    stored->page.reply.headers.data = memcpy(stored->bytes, reply->headers.data, reply->headers.len);
    stored->page.reply.body.data = memcpy(stored->bytes + reply->headers.len, reply->body.data, reply->body.len);
    store->places[place] = stored;
    store->bytes += size;
}

void page_store_free(struct page_store *store)
{
    for (size_t i = 0; i < COUNT_OF(store->places); i++)
        evict(store, i);
}
