/* html_entity.h - character references: "&eacute;", "&#233;", "&#xE9;". */
#ifndef TIDINGS_PARSE_HTML_ENTITY_H
#define TIDINGS_PARSE_HTML_ENTITY_H

#include "app/core/buf.h"

struct html_entity {
    size_t len;       /* of the reference as written; 0 if there is none */
    int32_t runes[2]; /* the second is 0 for all but a few */
};

/* Reads the reference that `text` starts with, as a browser would. The semicolon may be missing after a number or a
 * Latin-1 name, but not before "=", so that the query "?a=1&copy=2" is safe. */
struct html_entity html_entity_read(struct span text);

/* Appends `text` with its references decoded, once. */
void html_entity_add_decoded(struct buf *out, struct span text);

/* The same in the arena; `text` itself if it has no reference. */
struct span html_entity_decode(struct arena *arena, struct span text);

#endif
