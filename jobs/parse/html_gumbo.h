/* html_gumbo.h - gumbo, made safe for a stranger's page.
 *
 * Gumbo has no limits of its own: its time is quadratic in nesting and in a tag's attributes, a few bytes can make it
 * copy many elements, and some invalid markup fails its assertions. Here each of those ends the parse, not the job. */
#ifndef TIDINGS_PARSE_HTML_GUMBO_H
#define TIDINGS_PARSE_HTML_GUMBO_H

#include <gumbo.h>

#include "app/core/text.h"

enum {
    HTML_DEPTH_MAX = 512, /* as in browsers */
    HTML_NODES_MAX = 300000,
};

struct html_gumbo {
    const GumboNode *document;
    size_t node_bound; /* it has no more nodes than this */
};

/* `text` is well-formed UTF-8. The result points into it, and lives in the arena, whose limit is the cap on memory.
 * ST_TOO_LARGE names the limit that was passed; ST_INVALID is for markup that gumbo cannot read. */
enum status html_gumbo_parse(struct arena *arena, struct span text, struct html_gumbo *out);

#endif
