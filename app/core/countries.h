/* countries.h - the codes of ISO 3166-1, with EU and XK, and their short English names. In order of code. */
#ifndef TIDINGS_CORE_COUNTRIES_H
#define TIDINGS_CORE_COUNTRIES_H

#include <stddef.h>

struct country {
    char code[3];
    const char *name;
};

extern const struct country countries[];
extern const size_t country_count;

#endif
