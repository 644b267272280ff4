/* secrets.h - the settings that make a site itself, wherever it runs: others hold tokens, subscriptions or signatures
 * that depend on them. Passwords for databases, mail and S3 belong to a machine, and are not among them. */
#ifndef TIDINGS_UPKEEP_SECRETS_H
#define TIDINGS_UPKEEP_SECRETS_H

#include "app/core/settings.h"
#include "jobs/upkeep/archive.h"
#include "jobs/upkeep/draft.h"

/* Those in force, whether a file or a variable set them; then the settings file and FCM's key, as they are. */
enum status secrets_add(struct archive_writer *writer, struct arena *arena, const struct settings *settings);

/* Drafts the settings file with the backup's secrets, and the lines that they replace as comments. The draft is left
 * closed if none differs. */
enum status secrets_draft(const struct archive *archive, struct arena *arena, const struct settings *settings,
                          bool with_likes, struct draft *out);

/* Puts each of the backup's settings files beside ours, as NAME.from-backup, if it differs from the one in use.
 * *out lists them, or is empty. */
enum status secrets_unpack_files(const struct archive *archive, struct arena *arena, const struct settings *settings,
                                 struct buf *out);

#endif
