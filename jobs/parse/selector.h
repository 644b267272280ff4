/* selector.h - CSS selectors, as a browser's inspector writes them and as querySelectorAll() matches them.
 *
 * Each part of a selector is tried once on each node, so the cost is the product of their sizes, whatever the page. */
#ifndef TIDINGS_PARSE_SELECTOR_H
#define TIDINGS_PARSE_SELECTOR_H

#include "jobs/parse/html_tree.h"

enum {
    SELECTOR_MAX_BYTES = 2000,
    SELECTOR_PARTS_MAX = 150, /* names, classes, attributes and pseudo-classes */
    SELECTOR_NESTING_MAX = 6, /* of :not(), :is() and the like */
    SELECTOR_PINS_MAX = 12,   /* the last so many count */
};

struct selector;

/* ST_INVALID names what is wrong or unsupported. The result lives in the arena. */
enum status selector_parse(struct arena *arena, const char *text, const struct selector **out);

/* An inspector makes a selector point at one element by pinning some of its steps: "li:nth-child(3)", "#post-812", and,
 * in a path with ">", "div.card.sport". This is how many steps are pinned. */
size_t selector_pins(const struct selector *selector);

struct selector_options {
    const bool *scope; /* for each node, whether it is :scope; NULL for the root element */
    /* Bit N frees pinned step N, counting from the selector's end: it then matches at any position, with any numbers
     * in its id and first class, and without its other classes. */
    uint32_t freed;
};

/* Sets matches[node] for each node of the tree. Fails only for memory. */
enum status selector_match(const struct selector *selector, const struct html_tree *tree,
                           struct selector_options options, bool *matches);

#endif
