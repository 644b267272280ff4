/* decode.h - the pixels of the part of a picture that its thumbnails show. Only for the child of sandbox.h. */
#ifndef TIDINGS_THUMBS_DECODE_H
#define TIDINGS_THUMBS_DECODE_H

#include "jobs/thumbs/image_header.h"
#include "jobs/thumbs/libgd.h"

struct decoded {
    gdImagePtr image;    /* true colour, opaque, not yet upright. The caller destroys it, even after a failure */
    struct span profile; /* of its RGB values, in the arena or the file; empty for sRGB */
};

/* ST_INVALID if the picture is damaged; ST_NO_MEMORY. */
enum status decode_picture(struct arena *arena, const struct image_header *header, struct decoded *out);

/* Part of the above, which leaves the image its leeway (framing.h). Unlike libgd, libjpeg can decode at a fraction of
 * the size for a fraction of the cost. */
enum status decode_jpeg(struct arena *arena, const struct image_header *header, struct decoded *out);

#endif
