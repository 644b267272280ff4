/* xml_tag.h - reading one tag that may be badly written: values with no quotes, or with quotes and markup inside. */
#ifndef TIDINGS_PARSE_XML_TAG_H
#define TIDINGS_PARSE_XML_TAG_H

#include "app/core/text.h"

enum { XML_NAME_MAX = 100, XML_ATTRIBUTES_MAX = 64 };

struct xml_tag {
    struct span name;
    bool is_end;   /* </name> */
    bool is_empty; /* <name/> */
    size_t len;
    /* The first of each name, up to the limit. */
    struct xml_tag_attribute {
        struct span name;
        struct span value;
    } attributes[XML_ATTRIBUTES_MAX];
    size_t attribute_count;
};

/* Reads the tag that `text` starts with; false if that "<" begins none. Names are ASCII and fit for any XML parser.
 *
 * A value may run past a "<" only while *budget lasts, which keeps the cost of a whole document linear, and never
 * past the end tag of `parent`, which shows that its closing quote is missing. */
bool xml_tag_read(struct span text, struct span parent, size_t *budget, struct xml_tag *out);

/* Takes a name, with or without a prefix, from *rest; empty if it starts with none. */
struct span xml_tag_take_name(struct span *rest);

/* Whether `text` starts with `mark` ("<" or "</") and then the whole of `name`. */
bool xml_tag_starts(struct span text, const char *mark, struct span name);

#endif
