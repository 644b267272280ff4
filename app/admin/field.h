/* field.h - an operation's input, from a form, a query or JSON, checked against its fields. */
#ifndef TIDINGS_ADMIN_FIELD_H
#define TIDINGS_ADMIN_FIELD_H

#include "app/admin/operation.h"

/* Puts each field that was sent in input->root, in its one spelling, and a file in call->file. The source is `json`
 * or, if that is NULL, `form`. A failure's cause starts with the field's name. */
enum status fields_read(struct call *call, struct form form, struct json_object *json, struct json_doc *input);

/* For a field of text: its most characters, or for FIELD_TEXT bytes. */
int64_t field_longest(const struct field *field);

#endif
