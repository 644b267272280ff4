/* form.h - the body that a browser posts: URL-encoded, or multipart with files. */
#ifndef TIDINGS_HTTP_FORM_H
#define TIDINGS_HTTP_FORM_H

#include "app/core/text.h"

enum { FORM_ENTRIES_MAX = 200 };

struct form_entry {
    struct span name;
    struct span value; /* any bytes */
};

struct form {
    struct form_entry *entries; /* in the order sent */
    size_t count;
};

bool form_is_multipart(const char *content_type);

/* What is not multipart is read as URL-encoded, as a query is. The entries point into `body` and the arena. */
enum status form_read(struct arena *arena, const char *content_type, struct span body, struct form *out);

/* The last value of that name. Its `data` is NULL if there is none. */
struct span form_get(struct form form, const char *name);

#endif
