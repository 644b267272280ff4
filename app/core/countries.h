/* countries.h - the codes of ISO 3166-1, with EU and XK, and their short English names. In order of code. */
#ifndef TIDINGS_CORE_COUNTRIES_H
#define TIDINGS_CORE_COUNTRIES_H

#include <stddef.h>

struct country {
    char code[7];
    const char *name;
};

extern const struct country countries[];
extern const size_t country_count;

/* From ISO 3166-2, for Australia, Canada, Czechia, Germany, the UK and the US. In order of code. */
extern const struct country subdivisions[];
extern const size_t subdivision_count;

#endif
