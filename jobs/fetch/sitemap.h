/* sitemap.h - which entries of a sitemap or an index are worth a request. No I/O. Both put the newest first. */
#ifndef TIDINGS_FETCH_SITEMAP_H
#define TIDINGS_FETCH_SITEMAP_H

#include "jobs/parse/feed.h"

enum { SITEMAP_CHILDREN_MAX = 5, SITEMAP_PAGES_MAX = 100 };

bool sitemap_is_for_news(const char *url);

/* Each moves its choice to the front of the feed's links, and returns how many that is. */
size_t sitemap_choose_children(struct feed *index);
size_t sitemap_choose_pages(struct feed *sitemap);

#endif
