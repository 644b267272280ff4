/* retention.h - removing what is old, a short statement at a time. Each gives the number removed: 0 when it is done. */
#ifndef TIDINGS_STORE_RETENTION_H
#define TIDINGS_STORE_RETENTION_H

#include "app/store/db.h"

enum retention_kind {
    RETENTION_ARTICLES, /* each leaves its link, and tombstones */
    RETENTION_TASKS,
    RETENTION_PROFILES,
};

enum status retention_prune(struct db *db, struct arena *arena, enum retention_kind kind, int64_t days,
                            int64_t *pruned);

#endif
