/* page_body.h - finding an article in the page itself, for what its metadata does not say. */
#ifndef TIDINGS_PARSE_PAGE_BODY_H
#define TIDINGS_PARSE_PAGE_BODY_H

#include "jobs/parse/web_page.h"

enum { PAGE_HEADINGS_MAX = 12 };

struct page_body {
    node_id text;       /* the element with the most prose of its own, or 0 */
    size_t prose_bytes; /* in that element */
    size_t teasers;     /* links of a headline's length, outside menus and sidebars */
    bool has_password_field;
    const char *main_heading;                /* the first <h1> of the content, or NULL */
    const char *headings[PAGE_HEADINGS_MAX]; /* what may be the headline: each <h1>, then lesser ones */
    node_id heading_nodes[PAGE_HEADINGS_MAX];
    size_t heading_count;
};

void page_body_find(const struct web_page *page, struct page_body *out);

/* These look from the heading that shows `title`, or just before it, to the end of the text. The opening is its first
 * paragraphs, without captions, bylines and the like. */
const char *page_body_opening(const struct web_page *page, const struct page_body *body, const char *title);
unix_time page_body_date(const struct web_page *page, const struct page_body *body, const char *title);
const char *page_body_picture(const struct web_page *page, const struct page_body *body, const char *title);
const char *page_body_author(const struct web_page *page, const struct page_body *body, const char *title);

#endif
