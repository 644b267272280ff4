/* json.h - reading and writing JSON.
 *
 * The console's and the commands' documents are built with json-c, through the json_put helpers. Public replies and
 * messages, which are hot, and the log and errors, which must not allocate, are appended with json_add_string(). */
#ifndef TIDINGS_CORE_JSON_H
#define TIDINGS_CORE_JSON_H

#include <json-c/json.h>

#include "app/core/buf.h"
#include "app/core/clock.h"

enum { JSON_DEPTH_MAX = 32 };

/* Reads one whole document, which the caller ends with json_object_put(). *out is NULL for "null". A byte-order mark
 * is passed by. ST_INVALID says what is wrong, and at which line and column. */
enum status json_read(struct span text, struct json_object **out);

/* The bytes of a string, which may hold a NUL; `data` is NULL if `value` is anything else. */
struct span json_span(struct json_object *value);

/* A member of what a stranger sent. Empty unless `object` is one, and the member a string. */
struct span json_span_at(struct json_object *object, const char *key);

/* A member as text, and as a number even if it is an id; NULL and 0 if it is absent. */
const char *json_text_at(struct json_object *object, const char *key);
int64_t json_int_at(struct json_object *object, const char *key);
struct text_list json_texts_at(struct json_object *object, const char *key, struct arena *arena);

/* Any value as text, with commas between an array's items. NULL for null. */
const char *json_words(struct arena *arena, struct json_object *value);

/* A quoted string, or null for NULL. Bytes that are not UTF-8 become U+FFFD, so the result is always valid. */
void json_add_string(struct buf *out, const char *text);
void json_add_span(struct buf *out, struct span text);

/* A document under construction. Like a buffer it remembers a failed allocation, which json_finish() reports. */
struct json_doc {
    struct json_object *root;
    bool failed;
};

/* Starts a document whose root is an object. */
struct json_doc json_start(void);

/* Each adds a member to the object `parent` or, with a NULL `key`, an element to the array `parent`.
 * `key` must outlive the document. What is absent (NULL, TIME_NONE, an id of 0) is written as null. */
void json_put_text(struct json_doc *doc, struct json_object *parent, const char *key, const char *text);
void json_put_int(struct json_doc *doc, struct json_object *parent, const char *key, int64_t value);
void json_put_bool(struct json_doc *doc, struct json_object *parent, const char *key, bool value);
void json_put_time(struct json_doc *doc, struct json_object *parent, const char *key, unix_time time);
void json_put_texts(struct json_doc *doc, struct json_object *parent, const char *key, struct text_list texts);
/* Ids are strings, as JavaScript cannot hold 64 bits. */
void json_put_id(struct json_doc *doc, struct json_object *parent, const char *key, int64_t id);
struct json_object *json_put_object(struct json_doc *doc, struct json_object *parent, const char *key);
struct json_object *json_put_array(struct json_doc *doc, struct json_object *parent, const char *key);

/* Adds a value that was made elsewhere, which the document then owns. NULL is null. */
void json_put_value(struct json_doc *doc, struct json_object *parent, const char *key, struct json_object *value);

/* Adds every member of the object `other`, which stays the caller's. */
void json_put_members(struct json_doc *doc, struct json_object *parent, struct json_object *other);

/* Appends the document to `out`, on one line, and frees it. */
enum status json_finish(struct json_doc *doc, struct buf *out);

#endif
