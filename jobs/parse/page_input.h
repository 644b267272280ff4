/* page_input.h - a web page as it was fetched, and the limits on reading one. */
#ifndef TIDINGS_PARSE_PAGE_INPUT_H
#define TIDINGS_PARSE_PAGE_INPUT_H

#include "app/core/clock.h"

#define PAGE_MAX_BYTES (8 * MIB)

/* An arena limit that suffices for any page. The page's tree is kept elsewhere, and freed before a reader returns. */
#define PAGE_ARENA_LIMIT (32 * MIB)

struct page_input {
    struct span body;         /* as fetched, after any decompression */
    const char *url;          /* where it was fetched from, after redirects */
    const char *content_type; /* the header, or NULL */
    const char *timezone;     /* for dates that give none: a name that timezone_check() takes, or NULL for UTC */
    const char *robots_tag;   /* the X-Robots-Tag headers joined by newlines, or NULL */
};

#endif
