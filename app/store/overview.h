/* overview.h - the figures that tell an operator whether all is well. */
#ifndef TIDINGS_STORE_OVERVIEW_H
#define TIDINGS_STORE_OVERVIEW_H

#include "app/core/json.h"
#include "app/store/queue.h"
#include "app/store/source.h"

struct deployment_overview {
    const char *name;
    unix_time seen_at; /* when its indexer last ran, to within a minute */
    int64_t waiting;   /* rows in its outbox */
};

struct overview {
    int64_t publishers;
    int64_t sources;
    int64_t active[TIER_DORMANT + 1]; /* by tier */
    int64_t stopped;                  /* paused or retired */
    int64_t failing;
    int64_t overdue; /* due for ten minutes or more */
    unix_time last_poll_at;
    int64_t articles_today; /* published in the last 24 hours */
    int64_t proposed_alerts;
    const struct deployment_overview *deployments;
    size_t deployment_count;
    const struct queue_depth *queues;
    size_t queue_count;
    struct db_rows jobs; /* from heartbeat_list() */
};

enum status overview_load(struct db *db, struct arena *arena, struct overview *out);

struct unseen_sources {
    int64_t active;
    int64_t failing, regionless; /* of those */
};

enum status overview_unseen(struct db *db, struct arena *arena, struct unseen_sources *out);

/* As `tidings status --json` and the API give it. */
void overview_put(struct json_doc *doc, struct arena *arena, const struct overview *overview);

#endif
