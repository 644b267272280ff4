/* custody.h - a picture's files and its row, changed together. The only code that writes or deletes either. */
#ifndef TIDINGS_THUMBS_CUSTODY_H
#define TIDINGS_THUMBS_CUSTODY_H

#include "app/store/picture.h"
#include "jobs/thumbs/shelf.h"

/* Stores the picture unless it is stored already, and gives it to the article. If by now the article does not want it,
 * nothing of it is kept. */
enum status custody_keep(struct db *db, struct arena *arena, struct shelf *shelf, const struct picture_want *want,
                         const struct rendering *picture, enum picture_fit *out);

/* Deletes a picture that is not marked as stored. ST_NOT_FOUND if another has deleted or stored it first. */
enum status custody_discard(struct db *db, struct arena *arena, struct shelf *shelf, const char *name, int64_t *bytes);

#endif
