/* click.h - how often each article is opened, by the hour. Nothing about the reader is kept.
 *
 * Clicks wait in a capped Redis stream, which `tidings index` rolls up in batches. They are best-effort: losing Redis
 * loses those that it held. */
#ifndef TIDINGS_STORE_CLICK_H
#define TIDINGS_STORE_CLICK_H

#include "app/store/db.h"
#include "app/store/redis.h"

/* Adds the one command that buffers a click. A click on an article that does not exist is dropped later. */
void click_add_command(struct pipeline *pipeline, int64_t article_id);
enum status click_buffer(struct redis *redis, struct arena *arena, int64_t article_id);

/* Without Redis. It waits at most `wait_ms` for a lock, and not at all for the disk. */
enum status click_record(struct db *db, struct arena *arena, int64_t article_id, int64_t wait_ms);

struct click_batch {
    size_t count;
    const char *last; /* the stream's id for the last of them; NULL if there were none */
    bool was_all;
};

/* Drops the clicks up to `counted` (an id, or NULL) from the stream, and adds a batch of those after it to the hourly
 * counts. Commit out->last with them, and no click is counted twice, whenever the worker dies. */
enum status click_roll_up(struct redis *redis, struct db *db, struct arena *arena, const char *counted,
                          struct click_batch *out);

#endif
