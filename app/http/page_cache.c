#include "app/http/page_cache.h"

#include <endian.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "app/core/version.h"
#include "app/http/page_store.h"

#define KEY_PREFIX "tidings:page1:" /* the number is that of the layout below */

enum {
    KEPT_SECONDS = 600,             /* for outages */
    SERVED_WHILE_MAKING_MS = 10000, /* past its time; for an older page, it is better to wait */
    MAKING_LEASE_SECONDS = 2,
    LONGEST_WAIT_MS = 100,
    ASKED_AGAIN_WITHIN_MS = 4000,
};

/* How a page starts in memcached; its headers and body follow. Little-endian. */
struct page_head {
    uint64_t made_ms;
    uint64_t etag;
    uint32_t headers_len;
    uint32_t gzipped;
};

struct lookup {
    struct request *req;
    struct memcached *memcached;
    const struct page_recipe *recipe;
    bool gzip;                    /* this client takes it */
    struct fingerprint local_key; /* of the page in that form */
    char key[64];
};

static enum status fetch(const struct lookup *lookup, struct cached_page *out)
{
    struct span value;
    struct page_head head;
    const enum status st = memcached_pool_get(lookup->memcached, lookup->req->arena, lookup->key, &value);
    if (st != ST_OK)
        return st;
    if (value.len < sizeof head)
        return ST_NOT_FOUND;
    memcpy(&head, value.data, sizeof head);
    value = span_skip(value, sizeof head);
    const size_t headers_len = le32toh(head.headers_len);
    if (headers_len > value.len || le64toh(head.made_ms) > INT64_MAX / 2)
        return ST_NOT_FOUND;
    out->made_ms = (int64_t)le64toh(head.made_ms);
    out->reply = (struct reply){
        .status = HTTP_OK,
        .headers = { value.data, headers_len },
        .body = span_skip(value, headers_len),
        .gzipped = head.gzipped != 0,
        .etag = le64toh(head.etag),
    };
    return ST_OK;
}

static enum status publish(const struct lookup *lookup, struct cached_page page)
{
    const enum status st = reply_recode(lookup->req->arena, true, &page.reply);
    if (st != ST_OK)
        return st;
    const struct page_head head = { htole64((uint64_t)page.made_ms), htole64(page.reply.etag),
                                    htole32((uint32_t)page.reply.headers.len), htole32(page.reply.gzipped) };
    struct buf value = buf_in(lookup->req->arena);
    buf_reserve(&value, sizeof head + page.reply.headers.len + page.reply.body.len);
    buf_add(&value, &head, sizeof head);
    buf_add_span(&value, page.reply.headers);
    buf_add_span(&value, page.reply.body);
    if (value.status != ST_OK)
        return buf_status(&value);
    return memcached_pool_set(lookup->memcached, lookup->key, buf_span(&value), KEPT_SECONDS);
}

static enum status serve(const struct lookup *lookup, const struct cached_page *page, enum counter origin)
{
    metrics_count(origin, 1);
    lookup->req->finished = page->reply;
    return ST_OK;
}

static enum status keep_and_serve(const struct lookup *lookup, struct cached_page *page, enum counter origin)
{
    const enum status st = reply_recode(lookup->req->arena, lookup->gzip, &page->reply);
    if (st != ST_OK)
        return st;
    page_store_put(lookup->req->pages, lookup->local_key, page);
    return serve(lookup, page, origin);
}

static bool is_younger_than(const struct cached_page *page, int64_t age_ms)
{
    return page->made_ms && llabs(clock_now_ms() - page->made_ms) < age_ms;
}

/* For when no store can answer. `st` is why. */
static enum status serve_any(const struct lookup *lookup, struct cached_page old, enum status st)
{
    if (st != ST_UNAVAILABLE)
        return st;
    const struct status_kept failure = status_keep(st);
    if (!old.made_ms)
        fetch(lookup, &old);
    if (is_younger_than(&old, INT64_C(1000) * KEPT_SECONDS))
        return serve(lookup, &old, COUNT_PAGES_STALE);
    return status_restore(&failure);
}

/* `lease` is the key that we hold in memcached, or NULL if we hold none. */
static enum status make(const struct lookup *lookup, struct cached_page old, const char *lease)
{
    struct request *req = lookup->req;
    struct cached_page page = { .made_ms = clock_now_ms() };
    page.made_ms += page.made_ms == old.made_ms; /* the next lease must have another name */
    enum status st = lookup->recipe->draft(req, lookup->recipe->context);
    if (st == ST_OK)
        st = reply_finish(req, lookup->gzip, &page.reply);
    const bool published = st == ST_OK && lookup->memcached && publish(lookup, page) == ST_OK;
    /* In an outage the lease stays, so that the others serve the old page without trying too. */
    if (lease && !published && (st != ST_UNAVAILABLE || !old.made_ms))
        memcached_pool_delete(lookup->memcached, lease);
    return st == ST_OK ? keep_and_serve(lookup, &page, COUNT_PAGES_MADE) : serve_any(lookup, old, st);
}

static bool await_fresh(const struct lookup *lookup, struct cached_page *page)
{
    const int64_t deadline = clock_ms() + LONGEST_WAIT_MS;
    for (int64_t pause_ms = 1; clock_ms() + pause_ms <= deadline; pause_ms *= 2) {
        clock_sleep_ms(pause_ms);
        const enum status st = fetch(lookup, page);
        if (st == ST_UNAVAILABLE)
            break;
        if (st == ST_OK && stores_is_fresh(lookup->req->stores, page->made_ms))
            return true;
    }
    return false;
}

static enum status serve_through_memcached(const struct lookup *lookup, struct cached_page local)
{
    const struct stores *stores = lookup->req->stores;
    struct cached_page shared = { 0 };
    if (fetch(lookup, &shared) == ST_OK && stores_is_fresh(stores, shared.made_ms))
        return keep_and_serve(lookup, &shared, COUNT_PAGES_FROM_MEMCACHED);

    /* The lease is named for the page that it replaces, so it need not be given back. */
    char lease[sizeof lookup->key + 24];
    snprintf(lease, sizeof lease, "%s:%" PRId64, lookup->key, shared.made_ms);
    const struct cached_page old = shared.made_ms > local.made_ms ? shared : local;
    const enum status st = memcached_pool_claim(lookup->memcached, lease, MAKING_LEASE_SECONDS);
    if (st != ST_CONFLICT)
        return make(lookup, old, st == ST_OK ? lease : NULL);
    if (old.made_ms > stores->shared->pages_after_ms &&
        is_younger_than(&old, stores->settings->web.page_ttl_ms + SERVED_WHILE_MAKING_MS))
        return serve(lookup, &old, COUNT_PAGES_STALE);
    return await_fresh(lookup, &shared) ? keep_and_serve(lookup, &shared, COUNT_PAGES_FROM_MEMCACHED)
                                        : make(lookup, old, NULL);
}

static bool was_asked_for_lately(struct shared *shared, struct span key)
{
    const uint64_t hash = hash_quick(key, (uint64_t)(clock_now_ms() / ASKED_AGAIN_WITHIN_MS));
    return shared_note(shared->pages_seen, COUNT_OF(shared->pages_seen), hash);
}

enum status page_cache_serve(struct request *req, const struct page_recipe *recipe)
{
    if (!req->settings->web.page_ttl_ms)
        return recipe->draft(req, recipe->context);
    const struct fingerprint key = FINGERPRINT(span_of(TIDINGS_VERSION), span_of(req->settings->site.url),
                                               span_of(req->settings->site.name), recipe->key);
    struct lookup lookup = { req, req->stores->memcached, recipe, reply_client_takes_gzip(req), key, "" };
    lookup.local_key.bytes[0] ^= lookup.gzip;
    const struct cached_page local = page_store_get(req->pages, lookup.local_key);
    if (stores_is_fresh(req->stores, local.made_ms))
        return serve(&lookup, &local, COUNT_PAGES_FROM_PROCESS);

    uint64_t halves[2];
    memcpy(halves, key.bytes, sizeof halves);
    snprintf(lookup.key, sizeof lookup.key, KEY_PREFIX "%016" PRIx64 "%016" PRIx64, be64toh(halves[0]),
             be64toh(halves[1]));
    if (!recipe->often_unique || local.made_ms || was_asked_for_lately(req->stores->shared, recipe->key))
        return serve_through_memcached(&lookup, local);
    const enum status st = recipe->draft(req, recipe->context);
    if (st != ST_OK)
        return serve_any(&lookup, local, st);
    metrics_count(COUNT_PAGES_MADE, 1);
    return ST_OK;
}
