/* server_facts.h - how a PostgreSQL server is set up, as far as any role can see. */
#ifndef TIDINGS_STORE_SERVER_FACTS_H
#define TIDINGS_STORE_SERVER_FACTS_H

#include "app/store/db.h"

struct server_facts {
    int64_t release; /* 15 */
    bool is_standby, is_read_only, syncs, vacuums;
    int64_t sessions, most_sessions;
    int64_t clock_ahead_ms; /* of ours, by at least this; negative if it is behind */
};

enum status server_facts_load(struct db *db, struct arena *arena, struct server_facts *out);

#endif
