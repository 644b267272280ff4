/* page_entry.h - which of a page's links are its articles: the two ways of telling. */
#ifndef TIDINGS_PARSE_PAGE_ENTRY_H
#define TIDINGS_PARSE_PAGE_ENTRY_H

#include "jobs/parse/page_anchors.h"
#include "jobs/parse/selector.h"

enum page_field { PAGE_ITEM, PAGE_LINK, PAGE_TITLE, PAGE_DATE, PAGE_PICTURE, PAGE_FIELDS };

/* One place where the page offers an article. It may offer the same one in several. */
struct page_entry {
    node_id nodes[PAGE_FIELDS]; /* the item and the link, and whatever else a selector has picked; or 0 */
};

/* In the page's order and in its arena. */
struct page_entries {
    struct page_entry *entries;
    size_t count;
    bool is_unmatched[PAGE_FIELDS]; /* that selector matches nothing, or nothing in an item */
};

/* By the page's structure and the links' addresses, among the links inside node `within`. */
enum status page_entries_guess(const struct page_anchors *anchors, node_id within, struct page_entries *out);

/* By selectors, of which any may be NULL. */
enum status page_entries_select(const struct page_anchors *anchors, const struct selector *const selectors[PAGE_FIELDS],
                                struct page_entries *out);

/* An entry for each link that `chosen` marks, with its card as the item. */
enum status page_entries_of_links(const struct page_anchors *anchors, const bool *chosen, struct page_entries *out);

#endif
