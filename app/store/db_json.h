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

/* Adds a value that was made elsewhere, which the document then owns. NULL is null. */
void json_put_value(struct json_doc *doc, struct json_object *parent, const char *key, struct json_object *value);

/* Adds every member of the object `other`, which stays the caller's. */
void json_put_members(struct json_doc *doc, struct json_object *parent, struct json_object *other);

/* A member as text, and as a number even if it is an id; NULL and 0 if it is absent. */
const char *json_text_at(struct json_object *object, const char *key);
int64_t json_int_at(struct json_object *object, const char *key);
struct text_list json_texts_at(struct json_object *object, const char *key, struct arena *arena);

/* Any value as text, with commas between an array's items. NULL for null. */
const char *json_words(struct arena *arena, struct json_object *value);

#endif
