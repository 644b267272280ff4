/* wording.h - topics, regions and times in a reader's language. */
#ifndef TIDINGS_SITE_WORDING_H
#define TIDINGS_SITE_WORDING_H

#include "app/core/catalogue.h"
#include "app/store/view.h"

/* "Sports" for "sports"; NULL for NULL. */
const char *wording_topic(struct arena *arena, const struct catalogue *words, const char *category);

/* In English where the catalogue has no name for it. */
const char *wording_region(struct arena *arena, const struct catalogue *words, struct region region);

/* "Sports · United Kingdom · " and `last`, less the parts that are not chosen. */
const char *wording_view(struct arena *arena, const struct catalogue *words, struct view view, const char *last);

/* In UTC. A page holds no "5 minutes ago", which would change its ETag each minute; the script makes that. */
const char *wording_time(struct arena *arena, const struct catalogue *words, unix_time time);

#endif
