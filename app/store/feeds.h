/* feeds.h - a view's newest articles, and an article's link, from the nearest store that has them.
 *
 * The order is a Redis replica, the Redis master, a PostgreSQL replica, the primary, and last whatever Redis holds,
 * however old. Every tier gives the same articles, but for its lag. ST_UNAVAILABLE if none can answer. */
#ifndef TIDINGS_STORE_FEEDS_H
#define TIDINGS_STORE_FEEDS_H

#include "app/store/feed_cache.h"
#include "app/store/stores.h"

/* As article_page(). With PostgreSQL down, the page at the end of what Redis holds may be short. */
enum status feeds_page(struct stores *stores, struct arena *arena, const struct page_query *query,
                       struct article_page *out);

/* As article_url(). A click that is still due afterwards is the caller's to record. */
enum status feeds_link(struct stores *stores, struct arena *arena, struct link_query *query);

/* As view_names(). The list is kept for as long as a page is, and is valid until the next call. */
enum status feeds_views(struct stores *stores, struct text_list *out);

#endif
