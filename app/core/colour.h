/* colour.h - sRGB colours as 0xRRGGBB, and WCAG's contrast between them. */
#ifndef TIDINGS_CORE_COLOUR_H
#define TIDINGS_CORE_COLOUR_H

#include <stdint.h>

/* From "#b3301d". */
uint32_t colour_read(const char *text);

/* The colour, moved towards black or white only as far as small text on `paper` needs. */
uint32_t colour_readable_on(uint32_t colour, uint32_t paper);

#endif
