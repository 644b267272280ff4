/* db_json.h - tables that are only shown, as JSON. A query names its columns as the API names its members.
 *
 * A column called id or *_id becomes a string. One called url or *_url has its password starred out. */
#ifndef TIDINGS_STORE_DB_JSON_H
#define TIDINGS_STORE_DB_JSON_H

#include "app/core/json.h"
#include "app/store/db_value.h"

/* Adds a member to `object` for each column. The row must outlive the document. */
void json_put_row(struct json_doc *doc, struct json_object *object, struct db_row row, struct arena *arena);

/* Adds an array of objects, and returns it. */
struct json_object *json_put_rows(struct json_doc *doc, struct json_object *parent, const char *key,
                                  const struct db_rows *rows, struct arena *arena);

#endif
