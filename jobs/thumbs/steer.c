#include "jobs/thumbs/steer.h"

#include <stdint.h>

enum {
    ROWS_SAMPLED = 200,
    BANDS = 80,        /* a cut is judged by this fraction of the width on each side: more than a space between words */
    QUIET_DETAIL = 20, /* of grain, or a gradient */
    ADVANTAGE = 3,
};

/* For each column, the sum of the detail to its left: the mean square of the step in green from pixel to pixel. */
static const int64_t *sum_detail(struct arena *arena, gdImagePtr image)
{
    int64_t *sums = arena_alloc_array(arena, (size_t)image->sx + 1, sizeof *sums);
    int64_t rows = 0;
    for (int y = 0; sums && y < image->sy; y += 1 + image->sy / ROWS_SAMPLED, rows++) {
        const int *line = image->tpixels[y];
        for (int x = 1; x < image->sx; x++) {
            const int step = gdTrueColorGetGreen(line[x]) - gdTrueColorGetGreen(line[x - 1]);
            sums[x + 1] += step * step;
        }
    }
    for (int x = 1; rows && x <= image->sx; x++)
        sums[x] = sums[x] / rows + sums[x - 1];
    return sums;
}

static int64_t detail_at(const int64_t *sums, int columns, int cut)
{
    const int reach = 1 + columns / BANDS;
    const int left = cut > reach ? cut - reach : 0;
    const int right = cut + reach < columns ? cut + reach : columns;
    return (sums[right] - sums[left]) / (right - left);
}

static int64_t harm_of(const int64_t *sums, int columns, int offset, int width)
{
    return QUIET_DETAIL + detail_at(sums, columns, offset) + detail_at(sums, columns, offset + width);
}

int steer_offset(struct arena *arena, gdImagePtr image, int width)
{
    const int centre = (image->sx - width) / 2;
    const int64_t *sums = centre ? sum_detail(arena, image) : NULL;
    if (!sums)
        return centre;
    int best = centre;
    int64_t least = harm_of(sums, image->sx, centre, width) / ADVANTAGE;
    for (int step = 1; step <= 2 * centre; step++) { /* outwards, so that of equals the nearest wins */
        const int offset = centre + (step % 2 ? -(step + 1) / 2 : step / 2);
        const int64_t harm = harm_of(sums, image->sx, offset, width);
        best = harm < least ? offset : best;
        least = harm < least ? harm : least;
    }
    return best;
}
