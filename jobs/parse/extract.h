/* extract.h - reading an article from its own page: JSON-LD, Open Graph, microdata, then the page itself. */
#ifndef TIDINGS_PARSE_EXTRACT_H
#define TIDINGS_PARSE_EXTRACT_H

#include "jobs/parse/item.h"
#include "jobs/parse/page_input.h"

struct extracted {
    /* Its link is the address fetched. Its url is the page's canonical address, unless that is on another site or is
     * a home or section page. Its title is NULL if the page has none. */
    struct item item;
    const char *site_name; /* or NULL */
    bool is_article;       /* false for a home or section page, a form, an error page */
    bool noindex;          /* the publisher asks that the page be left out */
    bool noimageindex;     /* or that its pictures be; item.image is then NULL */
};

/* ST_INVALID says, in an operator's words, what the body is instead: "a PDF, not an HTML page", "blocked by a bot
 * check", "an empty reply". ST_TOO_LARGE names the limit. Everything in *out lives in the arena. */
enum status extract_article(struct arena *arena, const struct page_input *input, struct extracted *out);

#endif
