/* feed_writer.h - the indexer's side of the feeds in Redis (feed_cache.h). The work is done by feed_cache.lua.
 *
 * Opening a writer shuts out every earlier one, whose calls then fail with ST_CONFLICT. So whatever a writer reads from
 * PostgreSQL after it has opened is newer than all that is in Redis, and stays so for as long as it can write. */
#ifndef TIDINGS_STORE_FEED_WRITER_H
#define TIDINGS_STORE_FEED_WRITER_H

#include "app/store/article.h"
#include "app/store/redis.h"

struct feed_writer {
    struct redis *redis;
    struct arena *arena;
    const char *name; /* random; it also serves as the token that this batch leaves */

    /* What the last batch left: NULL if Redis is empty, or holds another format. */
    const char *token;
    const char *based_on; /* the token that PostgreSQL had when that batch began */
};

enum status feed_writer_open(struct redis *redis, struct arena *arena, struct feed_writer *out);

/* Forgets everything. These views are then pending, and readers take any other to be empty. */
enum status feed_writer_reset(const struct feed_writer *writer, struct text_list views);

/* One article's place in one view. */
struct feed_change {
    const char *view;
    struct position position;
    const struct article *article; /* NULL if it has left the view */
};

/* Reorders `changes`. A view whose set cannot be made right from them alone becomes pending. */
enum status feed_writer_apply(const struct feed_writer *writer, struct feed_change *changes, size_t count);

/* ST_INVALID if a key has been lost or changed behind our back. */
enum status feed_writer_pending(const struct feed_writer *writer, struct text_list *out);

/* Replaces a pending view's set with its first VIEW_DEPTH articles. */
enum status feed_writer_fill(const struct feed_writer *writer, struct arena *arena, const char *view,
                             const struct article_page *newest);

/* Ends the batch. With `based_on` it leaves the writer's name as the token; with `up_to_date`, the time. */
enum status feed_writer_seal(const struct feed_writer *writer, const char *based_on, bool up_to_date);

#endif
