/* pictures.h - the pictures' files, into a backup and out of it. A file is named by its content and never changes. */
#ifndef TIDINGS_UPKEEP_PICTURES_H
#define TIDINGS_UPKEEP_PICTURES_H

#include "app/core/settings.h"
#include "app/store/db.h"
#include "jobs/upkeep/archive.h"

/* One that is pruned meanwhile is left out. */
enum status pictures_add(struct archive_writer *writer, const char *folder, int64_t *files);

/* Into pictures.folder or the bucket. It only adds, so the site as it stands is not harmed. */
enum status pictures_unpack(const struct archive *archive, const struct settings *settings, int64_t *files);

/* Makes the folder and the database agree: deletes the files that it does not know, and has the pictures that lack a
 * file made again. */
enum status pictures_square(struct db *db, const char *folder, int64_t *lost);

#endif
