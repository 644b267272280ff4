/* manifest.h - a backup's first member, which says what it is a backup of.
 *
 *   manifest.json
 *   secrets.conf                  the secrets that were in force (secrets.h)
 *   settings/NAME                 the settings file and FCM's key, as they were
 *   news/, likes/                 sequences.json, then each table's rows in parts: article.000001.gz
 *   pictures/3f/3f9c...jpg */
#ifndef TIDINGS_UPKEEP_MANIFEST_H
#define TIDINGS_UPKEEP_MANIFEST_H

#include "jobs/upkeep/archive.h"

#define MEMBER_SEQUENCES "sequences.json"
#define MEMBER_SETTINGS "settings/"

struct manifest {
    const char *release;
    const char *site_url;
    unix_time made_at;
    int news_version;
    int likes_version; /* 0 if it has no likes */
    bool has_pictures;
};

enum status manifest_add(struct archive_writer *writer, struct arena *arena, const struct manifest *manifest);

/* ST_INVALID unless this release can restore it. */
enum status manifest_read(const struct archive *archive, struct arena *arena, struct manifest *out);

#endif
