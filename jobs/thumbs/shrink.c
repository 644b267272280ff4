#include "jobs/thumbs/shrink.h"

#include <math.h>
#include <stdint.h>
#include <stdlib.h>

/* A pixel's three channels are weighed at once, each in a lane of one number. A lane starts at BIAS, so that the
 * filter's negative lobes never borrow from the next. */
enum { LOBES = 3, WEIGHT_BITS = 12, WHOLE = 1 << WEIGHT_BITS, LANE_BITS = 21, BIAS = 128 };

static uint64_t spread(int red, int green, int blue)
{
    return (uint64_t)red << 2 * LANE_BITS | (uint64_t)green << LANE_BITS | (uint64_t)blue;
}

static int channel(uint64_t lanes, int lane)
{
    const int value = (int)((lanes >> lane * LANE_BITS & ((1 << LANE_BITS) - 1)) >> WEIGHT_BITS) - BIAS;
    return value < 0 ? 0 : value > 255 ? 255 : value;
}

static double lanczos(double distance)
{
    const double angle = M_PI * distance;
    return fabs(distance) >= LOBES ? 0 : angle == 0 ? 1 : LOBES * sin(angle) * sin(angle / LOBES) / (angle * angle);
}

/* Gives the first of the `taps` source pixels that make pixel `at`, and their weights, which sum to WHOLE. */
static int weigh(int at, double ratio, int length, int taps, int *weights)
{
    const double centre = (at + 0.5) * ratio - 0.5;
    int first = (int)ceil(centre - LOBES * ratio);
    first = first < 0 ? 0 : first > length - taps ? length - taps : first;
    double total = 0;
    for (int i = 0; i < taps; i++)
        total += lanczos((first + i - centre) / ratio);
    double so_far = 0;
    for (int i = 0, given = 0; i < taps; given += weights[i++]) {
        so_far += lanczos((first + i - centre) / ratio);
        weights[i] = (int)lround(WHOLE * so_far / total) - given;
    }
    return first;
}

/* Shrinks each row into a column, so doing it twice shrinks both ways. */
static gdImagePtr shrink_rows(gdImagePtr image, int length)
{
    const double ratio = (double)image->sx / length;
    const int taps = (int)fmin(ceil(2 * LOBES * ratio), image->sx);
    int *firsts = calloc((size_t)length, sizeof *firsts);
    int *weights = calloc((size_t)length * (size_t)taps, sizeof *weights);
    uint64_t *line = calloc((size_t)image->sx, sizeof *line);
    gdImagePtr out = firsts && weights && line ? gd.ImageCreateTrueColor(image->sy, length) : NULL;
    for (int at = 0; out && at < length; at++)
        firsts[at] = weigh(at, ratio, image->sx, taps, &weights[at * taps]);

    const uint64_t start = spread(1, 1, 1) * (BIAS * WHOLE + WHOLE / 2);
    for (int y = 0; out && y < image->sy; y++) {
        for (int x = 0; x < image->sx; x++) {
            const int pixel = image->tpixels[y][x];
            line[x] = spread(gdTrueColorGetRed(pixel), gdTrueColorGetGreen(pixel), gdTrueColorGetBlue(pixel));
        }
        for (int at = 0; at < length; at++) {
            uint64_t sum = start;
            for (int i = 0; i < taps; i++)
                sum += line[firsts[at] + i] * (uint64_t)weights[at * taps + i];
            out->tpixels[at][y] = gdTrueColor(channel(sum, 2), channel(sum, 1), channel(sum, 0));
        }
    }
    free(firsts);
    free(weights);
    free(line);
    return out;
}

gdImagePtr shrink_image(gdImagePtr image, int width, int height)
{
    gdImagePtr narrow = shrink_rows(image, width);
    if (!narrow)
        return NULL;
    gdImagePtr small = shrink_rows(narrow, height);
    gd.ImageDestroy(narrow);
    return small;
}
