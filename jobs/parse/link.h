/* link.h - from an article's link as a publisher writes it to the address that readers should be sent to. */
#ifndef TIDINGS_PARSE_LINK_H
#define TIDINGS_PARSE_LINK_H

#include "app/core/text.h"

/* As url_resolve(), but NULL for an empty reference, and forgiving "www.example.org/a", "feed://" and "&amp;". */
const char *link_resolve(struct arena *arena, const char *base, struct span reference);

/* Where a search engine's or social network's redirect leads, if its address says so; else `url` itself. */
const char *link_unwrap(struct arena *arena, const char *url);

#endif
