/* page.h - a page of the reader's site: who it is for, the frame around it, and whether it may be shared.
 *
 * A handler opens a page, reads its own parameters, and serves it through a function that adds the content. For a
 * reader with no profile that runs once for all who ask alike; with one, it runs every time. */
#ifndef TIDINGS_SITE_PAGE_H
#define TIDINGS_SITE_PAGE_H

#include "app/http/template.h"
#include "app/site/listing.h"
#include "app/site/visitor.h"
#include "app/store/site_look.h"

struct page {
    struct request *req;
    const struct site_look *look;
    const struct catalogue *words;
    const struct profile *profile; /* or NULL */
    bool profile_is_out;           /* they have one, and it cannot be read just now */
    const char *path;              /* with no query */
    struct selection selection;    /* all regions, unless it was opened with its view */
    bool has_view, region_is_inferred;

    /* For the one who adds the content. All may stay unset. */
    const char *title;
    const char *description;
    const char *picture;      /* a thumbnail's name, for link previews */
    const char *link;         /* its path and query, if that is more than `path` */
    const char *feed;         /* the same of its RSS form */
    const char *typed;        /* in the search box */
    bool is_unlisted;         /* search engines are to pass it by */
    struct safe_html head;    /* more elements for <head> */
    struct safe_html content; /* of <main> */
    struct safe_html aside;
};

enum status page_open(struct request *req, const char *path, struct page *out);

/* Also reads region, category, limit and cursor, and offers other regions. */
enum status page_open_view(struct request *req, const char *path, struct page *out);

typedef enum status page_author(struct page *page, const void *context);

/* `key` names whatever else the content depends on, or is NULL. */
enum status page_serve(struct page *page, const char *key, page_author *author, const void *context);

/* Drafts the reply from the content added so far, for this reader alone. */
enum status page_render(struct page *page);

/* A path of ours as a link. Links within a page name no host, so it works under any name that reaches the server. */
const char *page_link(const struct page *page, const char *format, ...) PRINTF_LIKE(2, 3);

/* The same for a list: "/latest?region=GB". A page with no view of its own leaves the region to be inferred. */
const char *page_view_link(const struct page *page, const char *path, struct view view);

static inline struct safe_html page_part(const struct page *page)
{
    return safe_html_in(page->req->arena, page->words);
}

static inline const char *page_text(const struct page *page, const char *key)
{
    return catalogue_text(page->words, key);
}

#endif
