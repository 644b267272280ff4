/* render.h - from a stranger's file to the three JPEG files of a picture: cropped, upright, in sRGB, with no metadata.
 */
#ifndef TIDINGS_THUMBS_RENDER_H
#define TIDINGS_THUMBS_RENDER_H

#include "app/core/thumbnail.h"
#include "jobs/thumbs/sandbox.h"

struct rendering {
    const char *name; /* a fingerprint of the files, so a name never stands for other bytes */
    struct span files[THUMBNAIL_SIZES];
};

/* The limits under which pictures of up to `max_pixels` are decoded. */
struct sandbox render_sandbox(int64_t max_pixels);

/* The result lives in `arena`. ST_INVALID and ST_TOO_LARGE are the picture's fault, with a reason such as "too small";
 * any other failure is ours. */
enum status render_picture(struct arena *arena, const struct sandbox *sandbox, int64_t max_pixels, struct span file,
                           struct rendering *out);

#endif
