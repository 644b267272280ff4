/* html_tree.h - a page's elements and texts, arranged as a browser would arrange them.
 *
 * Nodes are numbered in the page's order, so those inside a node are the run that follows it, and no walk needs
 * recursion. Node 0 is the document, and also stands for "none". Comments and templates' contents are left out. */
#ifndef TIDINGS_PARSE_HTML_TREE_H
#define TIDINGS_PARSE_HTML_TREE_H

#include <gumbo.h>

#include "app/core/text.h"

enum { HTML_ATTRIBUTES_MAX = 256 }; /* an element's later ones are not seen */

typedef uint32_t node_id;

struct html_node {
    struct span name;   /* in any letter case; empty for a text, and for the document */
    struct span source; /* an element's start tag as written, or a text with its references decoded */
    const GumboVector *attributes;
    GumboTag tag;
    node_id parent;
    node_id previous; /* the element before it, in the same parent */
    node_id end;      /* the first node that is not inside it */
};

struct html_tree {
    const struct html_node *nodes;
    node_id count;
};

/* As html_gumbo_parse(), with its limits. */
enum status html_tree_parse(struct arena *arena, struct span text, struct html_tree *out);

static inline bool html_is_element(const struct html_node *node)
{
    return node->name.len > 0;
}

static inline bool html_is_heading(const struct html_node *node)
{
    return node->tag >= GUMBO_TAG_H1 && node->tag <= GUMBO_TAG_H6;
}

/* Whether a reader sees none of its text as part of the page's: a script, a drawing, a menu of a form. */
bool html_is_unread(const struct html_node *node);

/* As written, with its references decoded; NULL if the node has no such attribute. */
const char *html_attribute(const struct html_node *node, const char *name);

/* The same, trimmed; empty if it has none. */
struct span html_value(const struct html_node *node, const char *name);

/* The words that a reader sees in a node, as utf8_line() gives them. Its cost is bounded, however large the node. */
const char *html_tree_text(struct arena *arena, const struct html_tree *tree, node_id node, size_t max_chars);

#endif
