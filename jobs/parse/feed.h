/* feed.h - reading a feed as it really is: RSS, Atom, JSON Feed or a news sitemap, in any encoding, well-formed or
 * not. Nothing here opens a connection, loads a DTD or expands an external entity. */
#ifndef TIDINGS_PARSE_FEED_H
#define TIDINGS_PARSE_FEED_H

#include "app/core/recipe.h"
#include "jobs/parse/item.h"

enum feed_format { FEED_RSS, FEED_ATOM, FEED_JSON, FEED_SITEMAP, FEED_SITEMAP_INDEX, FEED_API };

enum { FEED_LINKS_MAX = 50000 }; /* as the sitemap protocol has it */

struct feed_input {
    struct span body;         /* as fetched, after any decompression */
    const char *url;          /* where it was fetched from, after redirects */
    const char *content_type; /* the header, or NULL */
    const char *timezone;     /* for dates that give none: a name that timezone_check() takes, or NULL for UTC */
    size_t max_items;
};

/* An entry of a sitemap index, or one of a sitemap that says nothing of its page. */
struct feed_link {
    const char *url;
    unix_time modified_at;
};

struct feed {
    enum feed_format format;
    const char *title;
    const char *home_url; /* the site that it says it belongs to */
    const char *language;
    struct item *items; /* in the feed's order */
    size_t count;
    bool truncated; /* it has more than max_items */
    struct feed_link *links;
    size_t link_count;
    const char *hub;     /* for WebSub */
    const char *self;    /* the address that it gives as its own */
    const char *next;    /* an API's next page, as written: an address, a number or a cursor */
    const char *warning; /* a path of the recipe that matches nothing */
};

/* A feed with no items is ST_OK. ST_INVALID says, in an operator's words, what the body is instead: "an HTML page,
 * not a feed", "blocked by a bot check", "an empty reply". Everything in *out lives in the arena. */
enum status feed_parse(struct arena *arena, const struct feed_input *input, struct feed *out);

/* As feed_parse(), for a caller that will follow links: it takes a sitemap that has nothing else, and with the recipe
 * of a JSON source, a page of its API. */
enum status feed_parse_source(struct arena *arena, const struct feed_input *input, const struct recipe *recipe,
                              struct feed *out);

/* An arena limit that suffices to parse a body of `size` bytes. */
static inline size_t feed_arena_limit(size_t size)
{
    return 16 * MIB + 8 * size;
}

#endif
