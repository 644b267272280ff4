/* page_links.h - the articles that a home or section page links to. */
#ifndef TIDINGS_PARSE_PAGE_LINKS_H
#define TIDINGS_PARSE_PAGE_LINKS_H

#include "jobs/parse/item.h"
#include "jobs/parse/page_input.h"

enum { PAGE_LINKS_MAX = 500 }; /* later ones are left out */

/* CSS selectors. Any may be NULL or empty; with none, the links are found by the page's structure and their URLs. */
struct page_selectors {
    const char *item;
    const char *link;
    const char *title;
    const char *date;
    const char *picture;
};

struct page_links {
    struct item *items; /* in the page's order, each address once: link and url, and any title, date and image */
    size_t count;
    const char *title; /* the page's own, or NULL */
    const char *site_name;
    const char *language;
    bool nofollow; /* the page asks that its links be left alone, so there are no items */
    /* NULL, or a sentence for the operator: 'the item selector ".story" matches nothing'. Never NULL when there are no
     * items. With items, it names a title, date or picture selector that matches nothing. */
    const char *problem;
};

/* Finding no links is ST_OK. It fails as extract_article() does, or as page_selectors_check() does.
 * Everything in *out lives in the arena. */
enum status page_links(struct arena *arena, const struct page_input *input, const struct page_selectors *selectors,
                       struct page_links *out);

/* ST_INVALID names the selector and what is wrong or unsupported in it. */
enum status page_selectors_check(const struct page_selectors *selectors);

#endif
