/* folder.h - the disk half of shelf.h. A path is "SUBFOLDER/FILE". What is made is readable by all, whatever the
 * umask, since the web server is another user. */
#ifndef TIDINGS_THUMBS_FOLDER_H
#define TIDINGS_THUMBS_FOLDER_H

#include "app/core/text.h"

enum status folder_probe(struct arena *arena, const char *folder);
enum status folder_put(struct arena *arena, const char *folder, const char *path, struct span bytes);
enum status folder_delete(struct arena *arena, const char *folder, const char *path);

/* For many files at once: none is sure to survive a power cut until the sync. */
enum status folder_put_unsynced(struct arena *arena, const char *folder, const char *path, struct span bytes);
enum status folder_sync(const char *folder);

#endif
