/* listing.h - the page of articles that a request asks for, whatever form it is then given, and links to others. */
#ifndef TIDINGS_SITE_LISTING_H
#define TIDINGS_SITE_LISTING_H

#include "app/http/request.h"
#include "app/site/cursor.h"

enum { LIMIT_DEFAULT = 20, LIMIT_MAX = 100 };

/* What the query says. Zero is the default for all but the region. */
struct selection {
    struct view view;
    int64_t limit;
    int64_t page;
    const char *cursor;
};

struct listing {
    struct selection selection;
    struct article_page articles;
    const char *next_cursor; /* NULL at the end */
    int64_t total_pages;     /* only when a page number was asked for */
};

/* Reads region, category, limit, cursor and page, and fetches those articles. ST_INVALID names a bad one. */
enum status listing_load(struct request *req, struct listing *out);

/* `root` (site.url, or its path), `path`, and the query for `selection` with its defaults left out. */
const char *listing_link(const struct request *req, const char *root, const char *path, struct selection selection);

/* The same for the articles that follow; NULL at the end. */
const char *listing_next_link(const struct request *req, const char *root, const char *path,
                              const struct listing *listing);

/* The article's own address here, which redirects: its link in a page, and its lasting id in a feed. */
const char *listing_article_link(const struct request *req, const char *root, const struct article *article);

/* "Sports" for "sports". */
const char *listing_category_name(struct arena *arena, const char *category);

/* "Sports · United Kingdom · Tidings", less the parts that are not chosen. */
const char *listing_title(const struct request *req, struct view view);

#endif
