#include "jobs/rank/board.h"

#include <math.h>
#include <stdlib.h>

#include "jobs/rank/score.h"

struct contender {
    int64_t rank; /* its score, less any handicap */
    struct standing standing;
};

static int compare_best_first(const void *left, const void *right)
{
    const struct contender *a = left;
    const struct contender *b = right;
    if (a->rank != b->rank)
        return a->rank > b->rank ? -1 : 1;
    return (a->standing.story < b->standing.story) - (a->standing.story > b->standing.story);
}

/* A publisher's second story has half its weight, its third a third, and so on. */
static void handicap(struct arena *arena, struct contender *contenders, size_t count, int64_t half_life)
{
    struct id_map owned = { .arena = arena };
    for (struct contender *contender = contenders; contender < contenders + count; contender++) {
        size_t ahead = 0;
        if (!contender->standing.owner)
            continue;
        id_map_get(&owned, contender->standing.owner, &ahead);
        id_map_put(&owned, contender->standing.owner, ahead + 1);
        contender->rank -= llround(log2((double)ahead + 1) * (double)half_life);
    }
}

enum status board_update(struct arena *arena, struct board *board, const struct id_map *changed,
                         const struct standing *fresh, size_t fresh_count, unix_time now, bool *moved)
{
    const size_t most = board->trending ? BOARD_TRENDING_MAX : BOARD_TOP_MAX;
    struct contender *contenders = arena_alloc_array(arena, board->count + fresh_count, sizeof *contenders);
    struct standing *items = arena_alloc_array(arena, most, sizeof *items);
    if (!contenders || !items)
        return arena_status(arena);
    size_t count = 0;
    for (size_t i = 0; i < board->count; i++)
        if (!id_map_get(changed, board->items[i].story, NULL) && (!board->trending || board->items[i].score > now))
            contenders[count++] = (struct contender){ board->items[i].score, board->items[i] };
    for (size_t i = 0; i < fresh_count; i++)
        contenders[count++] = (struct contender){ fresh[i].score, fresh[i] };
    qsort(contenders, count, sizeof *contenders, compare_best_first);
    handicap(arena, contenders, count, board->trending ? TRENDING_HALF_LIFE : TOP_HALF_LIFE);
    qsort(contenders, count, sizeof *contenders, compare_best_first);

    count = count < most ? count : most;
    for (size_t i = 0; i < count; i++)
        items[i] = contenders[i].standing;
    *moved = count != board->count || (count && memcmp(items, board->items, count * sizeof *items) != 0);
    board->items = items;
    board->count = count;
    return arena_status(arena);
}
