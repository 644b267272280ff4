/* find_feed.h - from whatever address an operator has, to a feed that we have read. */
#ifndef TIDINGS_FETCH_FIND_FEED_H
#define TIDINGS_FETCH_FIND_FEED_H

#include "app/core/settings.h"
#include "jobs/parse/feed.h"

struct found_feed {
    const char *url;       /* to poll */
    const char *page_url;  /* the page that led to it, or NULL if the address given was the feed */
    const char *site_name; /* as that page gives it, or NULL */
    struct feed feed;
};

/* Tries the address itself, then the feeds that its page names, then the paths where feeds usually are. */
enum status find_feed(struct arena *arena, const struct settings *settings, const char *url, struct found_feed *out);

#endif
