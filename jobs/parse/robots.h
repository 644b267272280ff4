/* robots.h - what a site's robots.txt asks of one crawler (RFC 9309). Fetching the file is the caller's work. */
#ifndef TIDINGS_PARSE_ROBOTS_H
#define TIDINGS_PARSE_ROBOTS_H

#include "app/core/text.h"

#define ROBOTS_MAX_BYTES (512 * KIB) /* lines that end after this are not read */

enum { ROBOTS_DELAY_MAX = 86400 };

/* Zeroed, it allows everything. */
struct robots {
    const char *rules; /* for robots_allows(); NULL if there are none */
    int crawl_delay;   /* seconds, rounded up and at most ROBOTS_DELAY_MAX; 0 if none is asked for */
};

/* Keeps the groups that name `agent`, a product token such as "Tidings", or else those for "*". Any bytes will do:
 * it fails only for memory, of which it needs up to ten times the bytes read. */
enum status robots_parse(struct arena *arena, struct span body, const char *agent, struct robots *out);

/* Whether a path with its query, "/a/b?c=d", may be fetched. A whole http(s) address will do too. Allocates nothing. */
bool robots_allows(const struct robots *robots, struct span target);

/* The rules and the delay as ASCII text to store; "" if they ask nothing. NULL only for memory. */
const char *robots_pack(struct arena *arena, const struct robots *robots);

/* Reads what robots_pack() gave, or NULL. The result points into `packed`. */
struct robots robots_unpack(const char *packed);

#endif
