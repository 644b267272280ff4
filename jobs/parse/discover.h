/* discover.h - what an HTML page tells about a site's feeds. */
#ifndef TIDINGS_PARSE_DISCOVER_H
#define TIDINGS_PARSE_DISCOVER_H

#include "jobs/parse/feed.h"

struct discovery {
    const char *site_name;  /* or NULL */
    struct text_list feeds; /* absolute addresses, the likeliest to be the page's main feed first */
};

/* Reads the page's <link rel="alternate"> elements, then anchors that look like feeds. Finding none is ST_OK. */
enum status discover_feeds(struct arena *arena, const struct feed_input *page, struct discovery *out);

/* What a body that begins like no document is, such as "a picture"; NULL if it may be text. */
const char *discover_binary_kind(struct span body);

/* Whether a body, served with any status, is the challenge page of a bot filter. */
bool discover_is_bot_check(struct span body);

#endif
