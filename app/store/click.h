/* click.h - how often each article is opened, by the hour. Nothing about the reader is kept. */
#ifndef TIDINGS_STORE_CLICK_H
#define TIDINGS_STORE_CLICK_H

#include "app/store/db.h"

/* Counts one click, as best it can: it waits at most `wait_ms` for a lock, and not at all for the disk. */
enum status click_record(struct db *db, struct arena *arena, int64_t article_id, int64_t wait_ms);

#endif
