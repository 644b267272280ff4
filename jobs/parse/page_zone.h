/* page_zone.h - which part of a page's layout each node is in, by its elements, roles and class names. */
#ifndef TIDINGS_PARSE_PAGE_ZONE_H
#define TIDINGS_PARSE_PAGE_ZONE_H

#include "jobs/parse/html_tree.h"

/* A node is in the zones that it starts, and in those of the nodes around it. */
enum page_zone {
    ZONE_UNREAD = 1 << 0, /* as html_is_unread() says */
    ZONE_MENU = 1 << 1,   /* navigation, and the site's header and footer */
    ZONE_ADVERT = 1 << 2,
    ZONE_ASIDE = 1 << 3, /* sidebars, comments, captions, lists of related articles */
    ZONE_LINK = 1 << 4,
    ZONE_HEADING = 1 << 5,
    ZONE_ARTICLE = 1 << 6, /* an <article> */
    ZONE_SECTION = 1 << 7, /* that, <section> or <main>: a <header> here is not the site's */

    ZONE_NOT_CONTENT = ZONE_UNREAD | ZONE_MENU | ZONE_ADVERT | ZONE_ASIDE,
};

/* The zones of each node. NULL only for memory. */
const uint8_t *page_zones(struct arena *arena, const struct html_tree *tree);

/* Whether a node's class or id has one of `words` as a part: "date" is in "post-date" and "pubDate", not "update". */
bool page_zone_is_named(const struct html_node *node, const char *const *words, size_t count);

#define NODE_IS_NAMED(node, words) page_zone_is_named((node), (words), COUNT_OF(words))

#endif
