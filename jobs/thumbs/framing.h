/* framing.h - which part of a picture a thumbnail shows, and which way up. Arithmetic only. */
#ifndef TIDINGS_THUMBS_FRAMING_H
#define TIDINGS_THUMBS_FRAMING_H

#include <stdbool.h>

struct area {
    int x, y, width, height;
};

/* How an upright picture's axes run through the stored one. */
struct turn {
    bool transposed;
    bool backwards_x, backwards_y; /* of the stored axes */
};

/* `orientation` is 1 to 8, as in EXIF. */
struct turn framing_turn(int orientation);

/* The largest area of a stored picture that, once upright, has the thumbnails' shape. It is centred across, and above
 * the centre of a picture that is too tall, since that is where faces are. */
struct area framing_area(int width, int height, struct turn turn);

/* That area with some of what lies to its left and right, within which steer.h may move it. */
struct area framing_with_leeway(struct area area, struct turn turn);

/* Whether an area is at least as large as a thumbnail of this width. */
bool framing_covers(struct area area, struct turn turn, int width);

#endif
