/* due_queue.h - the order in which one poller tries the sources that are due. No I/O.
 *
 * Sites take turns, one source each, starting with the site that has the most urgent source. So a site with a thousand
 * feeds, or one that must be waited for, holds up no other. The database has the last word on every turn. */
#ifndef TIDINGS_FETCH_DUE_QUEUE_H
#define TIDINGS_FETCH_DUE_QUEUE_H

#include "app/store/source_poll.h"

struct due_queue {
    struct due_site *sites; /* a ring of those with sources left; this is the one tried last */
    size_t site_count;
    size_t count;
    int64_t host_delay_ms;
    int64_t ready_at_ms; /* no site is ready before this */
};

struct due_batch {
    struct due_list sources;
    struct due_entry **entries;
};

/* The queue lives in `arena`, as `due` must. */
enum status due_queue_make(struct arena *arena, struct due_list due, int64_t host_delay_ms, struct due_queue *out);

/* Takes up to `most` sources whose sites are ready. With a host delay, no two share a site. */
enum status due_queue_take(struct due_queue *queue, struct arena *arena, size_t most, int64_t now_ms,
                           struct due_batch *out);

/* Puts a source of the last batch back, to be first at its site at `ready_at_ms`. */
void due_queue_put_back(struct due_queue *queue, struct due_entry *entry, int64_t ready_at_ms);

#endif
