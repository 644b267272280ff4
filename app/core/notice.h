/* notice.h - what a notification says, and how a person's fields fill it in. No I/O.
 *
 *     {{name}}           the field, or nothing
 *     {{name|reader}}    the field, or what follows the bar
 *
 * A filled notice is plain text, which each channel escapes in its own way. In the link a value is percent-encoded,
 * and may not stand in the host. {{email}} is the address of someone who gets mail. */
#ifndef TIDINGS_CORE_NOTICE_H
#define TIDINGS_CORE_NOTICE_H

#include "app/core/buf.h"

enum {
    NOTICE_TITLE_MAX = 1000, /* bytes, before filling */
    NOTICE_BODY_MAX = 50000,
    NOTICE_SLOTS_MAX = 100, /* in each of the three parts */
    FIELD_NAME_MAX = 64,    /* bytes */
    FIELD_VALUE_MAX = 500,  /* characters */
    FIELDS_MAX = 100,
};

/* The field that says in which language our own words go to someone, as a tag such as "cs". */
#define FIELD_LANGUAGE "language"

struct notice {
    const char *title;
    const char *body;
    const char *url; /* or NULL */
};

/* Gives it as it should be stored: the title one line, the body with "\n" line ends and no other control character.
 * ST_INVALID says what is wrong, and in which part. */
enum status notice_tidy(struct arena *arena, const struct notice *written, struct notice *out);

/* The names of the slots that have no default, and that `fields` would leave empty. */
struct text_list notice_blanks(struct arena *arena, const struct notice *notice, struct text_list fields);

/* `notice` has been tidied. `fields` are as field_make() gives them. `email` may be NULL. */
struct notice notice_fill(struct arena *arena, const struct notice *notice, struct text_list fields, const char *email);

/* The one spelling of a field's name: "First Name" and "first-name" are "first_name". NULL if nothing is left, or it
 * is too long. */
const char *field_name(struct arena *arena, struct span written);

/* "name=value", where `name` is from field_name() and the value is made one line. NULL if the value is empty. */
const char *field_make(struct arena *arena, const char *name, struct span value);

/* The same from "Name=value" as an operator writes it. ST_INVALID unless both are there. */
enum status field_parse(struct arena *arena, struct span written, const char **out);

/* NULL if there is no such field. */
const char *field_find(struct text_list fields, struct span name);

#endif
