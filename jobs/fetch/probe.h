/* probe.h - from whatever address an operator has, to a source that we have read. */
#ifndef TIDINGS_FETCH_PROBE_H
#define TIDINGS_FETCH_PROBE_H

#include "jobs/fetch/harvest.h"
#include "jobs/fetch/scout.h"

struct source_wish {
    struct source_spec spec;
    bool has_kind; /* or else what is found decides the recipe's kind */
};

struct probed {
    struct source_spec spec; /* to poll */
    const char *way;         /* for a person: "a feed", "a news sitemap", "the WordPress API"... */
    bool is_fallback;        /* a feed was looked for, and there is none */
    const char *page_url;    /* the page that led to it, or NULL if the address given was the source */
    const char *site_name;   /* as that page gives it, or NULL */
    struct harvest harvest;
    bool blames_recipe; /* after a failure: the operator's options are wrong, whatever the address holds */
};

/* Tries the address itself; the feeds that its page names; the paths where feeds usually are; for a front page, the
 * news sitemap or WordPress API that the site advertises; and last the page's own links. A kind narrows that. */
enum status probe_source(struct scout *scout, const struct source_wish *wish, struct probed *out);

/* For a source that is not to be fetched now: settles what probe_source() would, from the wish alone. */
enum status probe_blindly(struct arena *arena, const struct source_wish *wish, struct source_spec *out);

/* The posts of a WordPress site, given its front page, the root of its API, or a list in that. */
const char *probe_wordpress_posts(struct arena *arena, const char *url);

#endif
