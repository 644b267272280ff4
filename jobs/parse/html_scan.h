/* html_scan.h - HTML as a run of tags and text, in one pass and with no tree, so nesting costs nothing.
 *
 * Comments, scripts and styles are passed over. Spans point into the HTML, with their references not yet decoded. */
#ifndef TIDINGS_PARSE_HTML_SCAN_H
#define TIDINGS_PARSE_HTML_SCAN_H

#include <gumbo.h>

#include "app/core/text.h"

enum html_token_kind { HTML_TEXT, HTML_START, HTML_END };

struct html_token {
    enum html_token_kind kind;
    GumboTag tag;
    struct span source; /* the text, or the whole tag */
    struct span name;
    struct span attributes;
};

struct html_attribute {
    struct span name;
    struct span value;
};

/* Each takes the next one from *rest; false at the end. */
bool html_scan_token(struct span *rest, struct html_token *out);
bool html_scan_attribute(struct span *rest, struct html_attribute *out);

/* The value of a start tag's attribute, trimmed; empty if it has none. */
struct span html_scan_value(const struct html_token *token, const char *name);

GumboTag html_scan_tag_named(struct span name);

#endif
