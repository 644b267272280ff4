/* gauges.h - what /metrics reads from the stores. No query here grows with the articles, tasks or subscribers. */
#ifndef TIDINGS_STORE_GAUGES_H
#define TIDINGS_STORE_GAUGES_H

#include "app/store/stores.h"

/* Whether each store answers this machine, and how far its copy is behind. True if the primary answers. */
bool gauges_add_stores(struct stores *stores, struct arena *arena, struct buf *out);

/* Sources, freshness, jobs, queues and deliveries: the same from every machine. After a failure, `out` has the
 * families that came before it, each whole. */
enum status gauges_add_site(struct db *db, struct arena *arena, const struct settings *settings, struct buf *out);

#endif
