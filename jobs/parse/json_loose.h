/* json_loose.h - reading JSON whose writers disagree about its shape. Every function takes NULL for a missing value. */
#ifndef TIDINGS_PARSE_JSON_LOOSE_H
#define TIDINGS_PARSE_JSON_LOOSE_H

#include "app/core/json.h"

/* A string, trimmed, or a number as written, since ids and dates are given as both. Empty for anything else. */
static inline struct span json_loose_text(struct json_object *value)
{
    if (json_object_is_type(value, json_type_string))
        return span_trim(json_span(value));
    const bool number = json_object_is_type(value, json_type_int) || json_object_is_type(value, json_type_double);
    return span_of(number ? json_object_get_string(value) : NULL);
}

/* A lone value counts as a list of one. */
static inline size_t json_loose_length(struct json_object *list)
{
    return json_object_is_type(list, json_type_array) ? json_object_array_length(list) : list != NULL;
}

static inline struct json_object *json_loose_at(struct json_object *list, size_t index)
{
    return json_object_is_type(list, json_type_array) ? json_object_array_get_idx(list, index) : list;
}

#endif
