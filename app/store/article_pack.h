/* article_pack.h - an article as the bytes of one member of a Redis set. No I/O.
 *
 * It starts with the article's position, so that the order of bytes is the order of the feed, and then its address,
 * which feed_cache.lua reads. */
#ifndef TIDINGS_STORE_ARTICLE_PACK_H
#define TIDINGS_STORE_ARTICLE_PACK_H

#include "app/store/article.h"

/* Change it with the layout: readers then pass the old sets by, and the indexer builds them anew. */
#define ARTICLE_PACK_FORMAT "2"

void article_pack_id(struct buf *out, int64_t id);
void article_pack_position(struct buf *out, struct position position);
void article_pack(struct buf *out, const struct article *article);

/* Its strings point into `bytes`. False if those are not a packed article. */
bool article_unpack(struct arena *arena, struct span bytes, struct article *out);

#endif
