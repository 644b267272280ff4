/* steer.h - moving the crop of a wide picture sideways when the centre would cut through something, such as the words
 * on a card made for sharing. */
#ifndef TIDINGS_THUMBS_STEER_H
#define TIDINGS_THUMBS_STEER_H

#include "app/core/arena.h"
#include "jobs/thumbs/libgd.h"

/* Where an area `width` wide should start in a true-colour image. The centre, unless another place is far better. */
int steer_offset(struct arena *arena, gdImagePtr image, int width);

#endif
