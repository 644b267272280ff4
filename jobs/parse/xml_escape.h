/* xml_escape.h - making the text of a sloppy document fit for XML, without changing what was right in it. */
#ifndef TIDINGS_PARSE_XML_ESCAPE_H
#define TIDINGS_PARSE_XML_ESCAPE_H

#include "app/core/buf.h"

/* How many bytes come before the first character that XML forbids. */
size_t xml_escape_allowed_prefix(struct span text);

/* Appends `text` without the characters that XML forbids. */
void xml_escape_add_allowed(struct buf *out, struct span text);

/* Appends an element's text, or an attribute's value on one line. HTML's references become their characters; any other
 * "&", and every "<", is escaped. */
void xml_escape_add(struct buf *out, struct span text, bool is_value);

/* Appends text in which every character stands for itself. It holds no "]]>". */
void xml_escape_add_literal(struct buf *out, struct span text);

#endif
