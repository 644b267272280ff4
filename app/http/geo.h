/* geo.h - the country of an IP address, from the operator's MaxMind DB file. */
#ifndef TIDINGS_HTTP_GEO_H
#define TIDINGS_HTTP_GEO_H

#include "app/core/network.h"
#include "app/core/region.h"

struct geo;

/* It lives in `arena`. *out is NULL if `path` is. */
enum status geo_open(struct arena *arena, const char *path, struct geo **out);
void geo_close(struct geo *geo);

/* False if `geo` is NULL, or does not know the address. */
bool geo_country(const struct geo *geo, struct address address, struct region *out);

#endif
