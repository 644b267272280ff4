/* web_page.h - a fetched page, decoded and parsed: what the readers of articles and of links share. */
#ifndef TIDINGS_PARSE_WEB_PAGE_H
#define TIDINGS_PARSE_WEB_PAGE_H

#include "jobs/parse/date.h"
#include "jobs/parse/page_input.h"
#include "jobs/parse/page_zone.h"
#include "jobs/parse/picture.h"

enum { PAGE_METAS_MAX = 500, PAGE_SITE_NAME_MAX = 100 };

/* A <meta>, under its property or its name. */
struct page_meta {
    struct span name;
    struct span content; /* trimmed, and never empty */
};

struct web_page {
    struct arena *arena; /* holds all of this, and what readers make along the way */
    struct html_tree tree;
    const uint8_t *zones; /* of enum page_zone, for each node */
    const char *url;      /* normalized */
    const char *base;     /* for relative addresses */
    const char *title;    /* of <title>, or NULL */
    const char *site_name;
    struct date_hints hints; /* with the page's language */
    struct page_meta *metas;
    size_t meta_count;
    bool noindex, nofollow, noimageindex;
};

/* An arena for one page. Its limit is the cap on the memory that a page may take. */
static inline struct arena web_page_arena(void)
{
    return arena_make(320 * MIB);
}

/* ST_INVALID says what the body is instead of HTML; ST_TOO_LARGE names the limit. */
enum status web_page_open(struct arena *arena, const struct page_input *input, struct web_page *out);

/* The content of the first <meta> of that name; empty if there is none. */
struct span web_page_meta(const struct web_page *page, const char *name);

/* The date that an element states: in an attribute such as `datetime`, or else in its text. Or TIME_NONE. */
unix_time web_page_date_of(const struct web_page *page, node_id node);

/* The first <time> from node `from` to before `to` that holds a date, or else the first element named as one. */
unix_time web_page_date_among(const struct web_page *page, node_id from, node_id to, unsigned unwanted_zones);

/* The first suitable picture among those nodes, at its largest size, or NULL. */
const char *web_page_picture_among(const struct web_page *page, node_id from, node_id to, unsigned unwanted_zones);

#endif
