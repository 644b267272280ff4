/* colour.h - from a picture's own colours to sRGB, which is what a file with no profile is taken to hold. */
#ifndef TIDINGS_THUMBS_COLOUR_H
#define TIDINGS_THUMBS_COLOUR_H

#include "app/core/text.h"
#include "jobs/thumbs/libgd.h"

/* Converts an opaque true-colour image in place. A profile that is absent, damaged or not for RGB changes nothing. */
void colour_from_profile(gdImagePtr image, struct span profile);

/* The same for pixels that each hold four bytes of ink, in memory as C, M, Y, K, where 255 is full. Without a usable
 * profile they are taken for the usual inks on coated paper. */
void colour_from_inks(gdImagePtr image, struct span profile);

#endif
