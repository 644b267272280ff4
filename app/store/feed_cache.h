/* feed_cache.h - the feeds in Redis, as the web program reads them. `tidings index` writes them (feed_writer.h).
 *
 *   feed:{view}   a sorted set of the view's newest VIEW_DEPTH articles, each packed whole, so a page is one range
 *   feeds:links   a hash from the id of each of those articles to its address
 *   feeds         a hash: "format"; "at", when the indexer was last up to date; "edits", which counts writes; and for
 * each view that has articles, "view:{view}", which is "37" if the set holds all of them, "2000+" if there are older
 * ones, and "?" while it is being filled
 *
 * A set is believed only if its size is the one recorded, so an emptied or half-built one is never taken for the feed.
 * Each function is one round trip. ST_NOT_FOUND means that this Redis cannot say, never that there is no such thing. */
#ifndef TIDINGS_STORE_FEED_CACHE_H
#define TIDINGS_STORE_FEED_CACHE_H

#include "app/store/article.h"
#include "app/store/redis.h"

struct feed_cache {
    struct redis *redis;
    int64_t oldest_ms; /* a copy that the indexer last confirmed before this time is not believed */
    bool take_edge;    /* a page that ends where its set is cut off will do, though it is short or might be the last */
    bool takes_clicks;
};

/* As article_page(). */
enum status feed_cache_page(struct feed_cache cache, struct arena *arena, const struct page_query *query,
                            struct article_page *out);

struct link_query {
    int64_t id;
    bool click_due; /* a click is to be buffered; cleared once it has been */
    const char *url;
};

/* If the cache takes clicks, one that is due goes in the same round trip. */
enum status feed_cache_link(struct feed_cache cache, struct arena *arena, struct link_query *query);

/* As view_names(). */
enum status feed_cache_views(struct feed_cache cache, struct arena *arena, struct text_list *out);

#endif
