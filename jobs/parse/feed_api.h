/* feed_api.h - a publisher's JSON API, read by the field paths of the source's recipe, its preset, or the usual names.
 */
#ifndef TIDINGS_PARSE_FEED_API_H
#define TIDINGS_PARSE_FEED_API_H

#include "jobs/parse/feed_build.h"

#define PRESET_WORDPRESS "wordpress"

/* ST_INVALID names the path that matches nothing, if that leaves no item with a link. */
enum status feed_api_read(struct feed_build *build, struct span text);

/* For a path, or for a link that is an address with {paths} in it. */
enum status feed_api_check_path(enum recipe_field field, const char *path);

#endif
