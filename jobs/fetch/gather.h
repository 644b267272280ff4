/* gather.h - storing a harvest for a claimed source: its items as articles, and its links for later requests. */
#ifndef TIDINGS_FETCH_GATHER_H
#define TIDINGS_FETCH_GATHER_H

#include "app/store/source_poll.h"
#include "jobs/fetch/harvest.h"
#include "jobs/ingest/ingest.h"

struct gathered {
    struct ingest_result ingested;
    int64_t links_due; /* of the harvest's links and next page */
    bool pages_left;   /* the API has more that is new, past API_PAGES_MAX */
};

struct source_spec gather_spec(const struct claimed_source *source);

/* `from` is the link that gave the harvest, or NULL for the source's own address. What the articles tell of the source
 * goes into *memory. In a transaction, after source_hold(). */
enum status gather(struct db *db, struct arena *arena, int64_t source_id, const struct source_link *from,
                   const struct harvest *harvest, struct poll_memory *memory, struct gathered *out);

#endif
