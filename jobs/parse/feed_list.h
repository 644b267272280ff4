/* feed_list.h - a list of feeds as people save it: OPML, CSV with any separator, or one address a line. */
#ifndef TIDINGS_PARSE_FEED_LIST_H
#define TIDINGS_PARSE_FEED_LIST_H

#include "app/core/recipe.h"
#include "app/core/region.h"

#define FEED_LIST_MAX_BYTES (32 * MIB)

enum { FEED_LIST_MAX_ROWS = 200000 };

/* What the file does not say is NULL. */
struct feed_list_entry {
    const char *feed_url; /* normalized */
    const char *site_url;
    const char *title;
    const char *publisher; /* the outlet's name, where the file gives it apart from the feed's title */
    const char *region;    /* a code, never "all" */
    const char *category;
    const char *tier; /* "high", "medium" or "low" */
    const char *timezone;
    const struct recipe *recipe; /* NULL for a feed */
    int line;
};

struct feed_list {
    struct feed_list_entry *entries; /* in the file's order, each address once */
    size_t count;
    struct text_list problems; /* a sentence for each row left out: "line 7: "ftp://x" is not an http(s) address" */
};

/* ST_INVALID, with the cause, when the file is no such list or holds no feed. */
enum status feed_list_parse(struct arena *arena, struct span bytes, struct text_list extra_categories,
                            struct feed_list *out);

#endif
