/* feed_json.h - JSON Feed 1.0 and 1.1, and the steps that reading any publisher's JSON takes. */
#ifndef TIDINGS_PARSE_FEED_JSON_H
#define TIDINGS_PARSE_FEED_JSON_H

#include <json-c/json.h>

#include "jobs/parse/feed_build.h"

enum { FEED_JSON_DEPTH_MAX = 32, FEED_JSON_OBJECTS_MAX = 60000, FEED_JSON_VALUES_MAX = 400000 };

enum status feed_json_read(struct feed_build *build, struct span text);

/* Parses within the limits above. The caller ends *out with json_object_put(). */
enum status feed_json_load(struct span text, struct json_object **out);

/* A string, or a number as written, since ids and dates are given as both. Empty for anything else. */
struct span feed_json_text(struct json_object *value);

/* A lone value counts as a list of one. */
size_t feed_json_length(struct json_object *list);
struct json_object *feed_json_at(struct json_object *list, size_t index);

#endif
