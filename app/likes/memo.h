/* memo.h - like_entity_of(), remembered by each process: most requests are for the same few pages, and cleaning and
 * hashing their addresses would be a fifth of the work. */
#ifndef TIDINGS_LIKES_MEMO_H
#define TIDINGS_LIKES_MEMO_H

#include "app/store/like.h"

enum status memo_entity_of(struct arena *arena, struct span url, struct like_entity *out);

#endif
