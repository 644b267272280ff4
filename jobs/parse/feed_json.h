/* feed_json.h - JSON Feed 1.0 and 1.1, and loading any publisher's JSON. */
#ifndef TIDINGS_PARSE_FEED_JSON_H
#define TIDINGS_PARSE_FEED_JSON_H

#include <json-c/json.h>

#include "jobs/parse/feed_build.h"

enum { FEED_JSON_DEPTH_MAX = 32, FEED_JSON_OBJECTS_MAX = 60000, FEED_JSON_VALUES_MAX = 400000 };

enum status feed_json_read(struct feed_build *build, struct span text);

/* Parses within the limits above. The caller ends *out with json_object_put(). */
enum status feed_json_load(struct span text, struct json_object **out);

#endif
