/* region.h - where news is from: a country ("GB"), a subdivision ("US-VT"), or "all". */
#ifndef TIDINGS_CORE_REGION_H
#define TIDINGS_CORE_REGION_H

#include "app/core/text.h"

struct region {
    char code[7];
};

#define REGION_ALL ((struct region){ "all" })

/* Takes a code in any letter case; "UK" is "GB". ST_INVALID names the value and the forms that are allowed. */
enum status region_parse(struct span text, struct region *out);

/* As region_parse(), but also takes the name of a country or a subdivision (countries.h), as an operator may write it.
 */
enum status region_parse_name(struct span text, struct region *out);

bool region_is_all(struct region region);

/* "Vermont". NULL for a country, and for a subdivision that countries.h does not name. */
const char *region_subdivision_name(struct region region);

/* "United Kingdom", "Vermont", "France (BRE)", "All regions". */
const char *region_name(struct arena *arena, struct region region);

#endif
