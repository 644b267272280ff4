/* restore.h - putting a backup in the place of a site, which may be running.
 *
 * Whatever can be refused is refused before anything changes. Each database is then replaced in one transaction, so
 * a failure or a crash leaves it as it was, and the restore may be repeated. */
#ifndef TIDINGS_UPKEEP_RESTORE_H
#define TIDINGS_UPKEEP_RESTORE_H

#include "app/core/settings.h"
#include "jobs/upkeep/manifest.h"

struct restore_order {
    const struct settings *settings;
    const struct archive *archive;
    const struct manifest *manifest;
    bool replace; /* a site that has data */
    bool with_likes;
};

struct restore_totals {
    int64_t rows, picture_files;
    struct text_list notes; /* what the operator has yet to do, or should know */
};

/* ST_CONFLICT if the site has data and is not to be replaced. */
enum status restore_run(struct arena *arena, const struct restore_order *order, struct restore_totals *out);

#endif
