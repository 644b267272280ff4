/* shape.h - a short way to write the JSON Schema of a reply.
 *
 *     text url id time int number bool any    a value; an id is a string of digits
 *     high|medium|low                         one of these strings
 *     Source                                  a named shape
 *     [SHAPE]                                 an array
 *     {name:SHAPE other?:SHAPE}               an object; "?" after a name lets it be left out
 *     (SHAPE SHAPE)                           any of them
 *     SHAPE?                                  or null */
#ifndef TIDINGS_ADMIN_SHAPE_H
#define TIDINGS_ADMIN_SHAPE_H

#include "app/core/json.h"

struct shape {
    const char *name; /* with a capital */
    const char *shape;
};

/* Makes the object `schema` the schema of `shape`. ST_FAILED if that is malformed. */
enum status shape_describe(struct json_doc *doc, struct arena *arena, struct json_object *schema, const char *shape);

#endif
