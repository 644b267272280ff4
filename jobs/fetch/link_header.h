/* link_header.h - HTTP's Link header (RFC 8288). No I/O. */
#ifndef TIDINGS_FETCH_LINK_HEADER_H
#define TIDINGS_FETCH_LINK_HEADER_H

#include "app/core/text.h"

/* The first target that has the relation, as written; empty if there is none. `header` may be NULL. */
struct span link_header_find(const char *header, const char *relation);

#endif
