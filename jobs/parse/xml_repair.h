/* xml_repair.h - from anything that was meant as XML to XML that is well-formed and cheap to parse.
 *
 * A parser that meets an error loses what follows it, so the errors are mended first. The result has no DTD and no
 * entities but the predefined ones, so there is nothing to load or expand. Every tag stays on its line. */
#ifndef TIDINGS_PARSE_XML_REPAIR_H
#define TIDINGS_PARSE_XML_REPAIR_H

#include "app/core/buf.h"

enum {
    XML_DEPTH_MAX = 64,       /* deeper elements are kept, as empty ones */
    XML_NAMESPACES_MAX = 128, /* declarations in force at once */
};

/* What a format's documents look like, which tells where a missing end tag belongs. */
struct xml_outline {
    struct text_list roots;   /* without their prefixes */
    struct text_list records; /* elements that hold fields, and never one of their own kind directly */
    struct text_list fields;  /* elements that belong directly in a record */
};

struct xml_root {
    struct span name; /* without its prefix; empty if the text has no element */
    size_t offset;
    bool is_known; /* one of the outline's roots. If there is none, this is the first element. */
};

/* Looks past declarations, comments and junk, such as a script's warnings, for the root element. */
struct xml_root xml_repair_find_root(struct span text, const struct xml_outline *outline);

/* Appends the document that starts at `root`. `text` is well-formed UTF-8.
 *
 * A long run of text that needs no decoding is left where it is, since libxml2 would spend most of its time checking
 * it again. A processing instruction stands for each, and there are no others; `runs` gets their spans, in order. */
void xml_repair(struct buf *out, struct buf *runs, struct span text, struct xml_root root,
                const struct xml_outline *outline);

#endif
