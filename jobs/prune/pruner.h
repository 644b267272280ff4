/* pruner.h - the job that removes what is old or taken down, in small steps beside live traffic. */
#ifndef TIDINGS_PRUNE_PRUNER_H
#define TIDINGS_PRUNE_PRUNER_H

#include "app/core/job.h"
#include "app/core/settings.h"
#include "app/store/db.h"

struct prune_totals {
    int64_t taken_down;
    int64_t articles;
    int64_t tasks;
    int64_t profiles;
    int64_t pictures;
};

struct prune_round {
    struct db *db;
    const struct settings *settings;
    const struct job *job;
    struct prune_totals totals;
};

enum status pruner_run(struct prune_round *round);

/* Only what takedowns have left to do: blocked domains' articles, and the pictures that no article uses. */
enum status pruner_finish_takedowns(struct prune_round *round);

#endif
