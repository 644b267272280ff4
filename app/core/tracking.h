/* tracking.h - the parts of an address that say where a reader came from, and nothing about the page.
 *
 * Dropping a real parameter breaks a link, while keeping a tracker only risks a duplicate. So a name that a site
 * might use for content ("source", "ref") goes only when its value names a feed. */
#ifndef TIDINGS_CORE_TRACKING_H
#define TIDINGS_CORE_TRACKING_H

#include "app/core/text.h"

/* A query or fragment without its tracking parameters; the others keep their order and spelling. */
struct span tracking_strip(struct arena *arena, struct span parameters);

/* A path without a closing ";jsessionid=...", which differs on every fetch. */
struct span tracking_strip_path(struct span path);

#endif
