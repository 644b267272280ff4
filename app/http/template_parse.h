/* template_parse.h - a template as a list of steps. For the renderer and its tests.
 *
 * A slot may stand in text or in a double-quoted attribute. In an attribute that holds an address it must come first,
 * and be a slot_url. A section ends where it began: in text, in the same tag, or in the same attribute. There are no
 * inline scripts or styles, event attributes, comments or CDATA, since escaping means nothing in those. */
#ifndef TIDINGS_HTTP_TEMPLATE_PARSE_H
#define TIDINGS_HTTP_TEMPLATE_PARSE_H

#include "app/http/template.h"

struct step {
    enum step_kind {
        STEP_LITERAL,
        STEP_SLOT_IN_TEXT,
        STEP_SLOT_IN_ATTRIBUTE,
        STEP_SLOT_IN_ADDRESS,
        STEP_IF,
        STEP_UNLESS,
    } kind;
    struct span text; /* the literal, or the slot's name */
    size_t end;       /* of a section: the first step after it */
};

struct parsed_template {
    const char *name;
    struct step *steps;
    size_t count;
};

/* ST_FAILED names the line and the rule that it breaks. The steps point into `text`. */
enum status template_parse(struct arena *arena, const char *name, struct span text, struct parsed_template *out);

enum status template_fill(struct buf *out, const struct parsed_template *parsed, struct slots slots);

#endif
