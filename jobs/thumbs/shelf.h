/* shelf.h - where pictures' files are kept: pictures.folder, or the bucket at s3.url.
 *
 * A reader sees a whole file or none. Whoever puts or deletes a picture must hold its lock (app/store/picture.h).
 * Whatever is wrong with the disk or the bucket is ST_UNAVAILABLE. */
#ifndef TIDINGS_THUMBS_SHELF_H
#define TIDINGS_THUMBS_SHELF_H

#include "jobs/thumbs/bucket.h"
#include "jobs/thumbs/render.h"

/* Start with only `settings`, which must outlive it. Nothing is touched until it is used. */
struct shelf {
    const struct settings *settings;
    struct bucket *bucket;
    bool failed; /* at its last use */
};

/* Whether a picture could be put there now, as far as can be told without leaving one. */
enum status shelf_probe(struct shelf *shelf, struct arena *arena);

/* Once this returns, the files survive a power cut. */
enum status shelf_put(struct shelf *shelf, struct arena *arena, const struct rendering *picture);

/* It does not matter which of the files are there. */
enum status shelf_delete(struct shelf *shelf, struct arena *arena, const char *name);

void shelf_close(struct shelf *shelf);

#endif
