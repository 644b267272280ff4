/* shrink.h - a Lanczos reduction in whole numbers. libgd's own, in floating point, costs twice what decoding does. */
#ifndef TIDINGS_THUMBS_SHRINK_H
#define TIDINGS_THUMBS_SHRINK_H

#include "jobs/thumbs/libgd.h"

/* Of an opaque true-colour image. NULL for want of memory. */
gdImagePtr shrink_image(gdImagePtr image, int width, int height);

#endif
