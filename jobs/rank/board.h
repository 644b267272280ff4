/* board.h - keeps the best stories of a view in order. No I/O.
 *
 * Time alone changes no order (score.h), so the next board is the best of the last and of the stories that changed. */
#ifndef TIDINGS_RANK_BOARD_H
#define TIDINGS_RANK_BOARD_H

#include "app/core/id_map.h"
#include "app/store/story_work.h"

enum { BOARD_TOP_MAX = 200, BOARD_TRENDING_MAX = 30 };

/* Drops the stories in `changed` and those that have stopped trending, and adds `fresh`. Of the stories that only one
 * publisher has, each stands further back than its last. *moved says whether the board is any different. */
enum status board_update(struct arena *arena, struct board *board, const struct id_map *changed,
                         const struct standing *fresh, size_t fresh_count, unix_time now, bool *moved);

#endif
