/* json_path.h - values in a JSON document, named by a path.
 *
 *     data.items[0].title    tags[*].name    images[-1]    meta["og.image"]    image.url|thumbnail
 *
 * "$" is the document itself, and may start any path. Of the paths between bars, the first that has a value counts. */
#ifndef TIDINGS_PARSE_JSON_PATH_H
#define TIDINGS_PARSE_JSON_PATH_H

#include "app/core/json.h"

/* ST_INVALID says where it goes wrong. */
enum status json_path_check(struct span path);

/* Returns false to stop. */
typedef bool json_path_visitor(void *context, struct json_object *value);

/* Visits each value that is not null, false or "". Returns whether there was one. */
bool json_path_each(struct json_object *root, struct span path, json_path_visitor *visit, void *context);

/* The first of those, or NULL. */
struct json_object *json_path_first(struct json_object *root, struct span path);

#endif
