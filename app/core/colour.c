#include "app/core/colour.h"

#include <math.h>
#include <stdlib.h>

#define LEAST_CONTRAST 4.6 /* WCAG asks for 4.5 */

enum { STEPS = 50 };

uint32_t colour_read(const char *text)
{
    return (uint32_t)strtoul(text + 1, NULL, 16);
}

static double linear(uint32_t channel)
{
    const double value = (channel & 0xFF) / 255.0;
    return value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4);
}

/* With the flare that WCAG adds. */
static double luminance(uint32_t colour)
{
    return 0.2126 * linear(colour >> 16) + 0.7152 * linear(colour >> 8) + 0.0722 * linear(colour) + 0.05;
}

uint32_t colour_readable_on(uint32_t colour, uint32_t paper)
{
    const double behind = luminance(paper);
    const uint32_t goal = behind > 0.23 ? 0 : 0xFF;
    uint32_t mixed = colour;
    for (uint32_t step = 1; step <= STEPS; step++) {
        if ((goal ? luminance(mixed) / behind : behind / luminance(mixed)) >= LEAST_CONTRAST)
            break;
        mixed = 0;
        for (unsigned shift = 0; shift <= 16; shift += 8)
            mixed |= ((colour >> shift & 0xFF) * (STEPS - step) + goal * step) / STEPS << shift;
    }
    return mixed;
}
