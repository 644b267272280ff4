/* backup.h - a whole site in one file, made while it runs. manifest.h lists what is in it. */
#ifndef TIDINGS_UPKEEP_BACKUP_H
#define TIDINGS_UPKEEP_BACKUP_H

#include "app/core/settings.h"
#include "jobs/upkeep/manifest.h"

struct backup_order {
    const struct settings *settings;
    const char *path; /* "-" is standard output */
    unix_time made_at;
    bool replace;
    bool with_pictures;
};

struct backup_totals {
    struct manifest manifest;
    int64_t rows, picture_files, bytes;
};

/* A file appears only when it is whole. ST_CONFLICT if there is one already, unless it is to be replaced. */
enum status backup_make(struct arena *arena, const struct backup_order *order, struct backup_totals *out);

#endif
