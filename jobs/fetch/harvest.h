/* harvest.h - what a reply gives, for every kind of source: items, and links to ask for next. No I/O.
 *
 * Polling stores it and a preview shows it, so the two cannot differ. */
#ifndef TIDINGS_FETCH_HARVEST_H
#define TIDINGS_FETCH_HARVEST_H

#include "app/store/intake.h"
#include "app/store/source_link.h"
#include "jobs/fetch/fetcher.h"
#include "jobs/parse/feed.h"

enum { API_PAGES_MAX = 20, SITEMAP_DEPTH_MAX = 2 };

/* What it takes to read a source. */
struct source_spec {
    const char *url;
    struct recipe recipe;
    const char *secret_header;
    const char *timezone;
};

struct harvest {
    struct feed feed; /* its items, title, home page and warning; its hub and `self` are those to subscribe with */
    enum origin_rank rank;
    struct link_list links;       /* articles' pages, or an index's sitemaps */
    struct source_link next_page; /* of an API; its `url` is NULL if there is none */
    bool at_last_page;            /* there is a next page, but past API_PAGES_MAX */
};

/* The request for one of the source's links or, with NULL, for its own address. */
struct fetch_request harvest_request(struct arena *arena, const struct source_spec *source,
                                     const struct source_link *link);

/* Reads the 2xx reply to that. ST_NOT_FOUND says why an article's page gives none; any other failure, what the body is
 * instead or which selector or path matches nothing. */
enum status harvest_read(struct arena *arena, const struct fetch_settings *settings, const struct source_spec *source,
                         const struct source_link *link, const struct fetch_reply *reply, struct harvest *out);

/* Whether an error in reply to a link only means that there is nothing there. */
bool harvest_is_dead_end(const struct source_link *link, const struct fetch_reply *reply);

#endif
