/* page_list.h - what the pages that list articles share: the heading, the reader's mutes, the way on, the empty state.
 */
#ifndef TIDINGS_SITE_PAGE_LIST_H
#define TIDINGS_SITE_PAGE_LIST_H

#include "app/site/card.h"

/* How often a page reads on for a reader who has muted most of it. It may then be short, but still leads on. */
enum { MOST_REFILLS = 5 };

/* A part may be NULL. */
struct page_list {
    const char *heading;
    const char *subheading;
    const struct safe_html *tools;   /* beside the heading */
    const struct safe_html *preface; /* below it */
    struct safe_html cards;
    const char *next;  /* the link to the following page */
    const char *first; /* to the first, if this is a later one */
    bool is_live;      /* the script may look for newer articles */
    const char *empty; /* the key of what to say if there are no cards; its advice is under KEY_advice */
    const struct safe_html *remedy;
};

/* Adds the cards of the page's selection, less what the reader has muted. *next_cursor is NULL at the end. */
enum status page_list_load(const struct page *page, listing_loader *load, const void *context, struct safe_html *cards,
                           const char **next_cursor);

void page_list_add(struct page *page, const struct page_list *list);

/* For the top stories or the latest news of the page's view: sets the page's title and links, and adds the list. */
void page_list_add_view(struct page *page, const char *name_key, const struct safe_html *cards, const char *next);

#endif
