/* menu.h - the links in a page's frame. If no store can say which views have articles, they are left out. */
#ifndef TIDINGS_SITE_MENU_H
#define TIDINGS_SITE_MENU_H

#include "app/site/page.h"

/* The picker, for a page with a view. */
void menu_add_regions(const struct page *page, struct safe_html *out);

/* The sections, and the region's topics less those that the reader has muted. */
void menu_add_navigation(const struct page *page, struct safe_html *out);

void menu_add_languages(const struct page *page, struct safe_html *out);

struct menu_region {
    struct region region;
    const char *name;
};

/* Those that readers are offered: the operator's list, or else "all" and those with articles, by name. */
const struct menu_region *menu_regions(const struct page *page, size_t *count);

/* Those with articles in the region, in their usual order. */
struct text_list menu_topics(const struct page *page, struct region region);

#endif
