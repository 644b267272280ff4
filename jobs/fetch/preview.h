/* preview.h - what a source would yield, found by fetching it now. Nothing is stored, and no database is needed. */
#ifndef TIDINGS_FETCH_PREVIEW_H
#define TIDINGS_FETCH_PREVIEW_H

#include "jobs/fetch/probe.h"

enum { PREVIEW_REQUESTS = 20, PREVIEW_REQUESTS_MAX = 1000 };

struct preview_order {
    struct source_wish wish;
    size_t most_requests; /* for links, after the source itself */

    /* Called before each of those, unless NULL. */
    void (*on_request)(void *context, size_t done, size_t total);
    void *context;
};

struct preview_note {
    const char *url; /* with no password */
    const char *why;
};

struct preview {
    struct probed source;
    struct item *items; /* each address once */
    size_t count;
    struct preview_note *left_out; /* the links that gave nothing */
    size_t left_out_count;
    size_t unread; /* links past `most_requests` */
};

/* Fails as probe_source() does. Everything in *out lives in the arena. */
enum status preview_source(struct arena *arena, const struct settings *settings, const struct preview_order *order,
                           struct preview *out);

#endif
