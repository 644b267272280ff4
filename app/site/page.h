/* page.h - the frame that every page of the site shares. */
#ifndef TIDINGS_SITE_PAGE_H
#define TIDINGS_SITE_PAGE_H

#include "app/http/request.h"
#include "app/http/template.h"

/* A part may be NULL. */
struct page {
    const char *title;
    const struct safe_html *head;     /* more elements for <head> */
    const struct safe_html *masthead; /* beside the site's name */
    const struct safe_html *content;
};

/* Drafts the reply. Links within a page are paths, so it works under any name that reaches the server. */
enum status page_render(struct request *req, const struct page *page);

/* The path of the front page: "/" or "/news/". */
const char *page_root(const struct request *req);

#endif
