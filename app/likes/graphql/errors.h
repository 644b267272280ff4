/* errors.h - what is wrong with a request, as the "errors" of its reply. */
#ifndef TIDINGS_GRAPHQL_ERRORS_H
#define TIDINGS_GRAPHQL_ERRORS_H

#include "app/core/buf.h"

enum { GQL_ERRORS_MAX = 20 }; /* later ones are counted, and not written */

/* An error's extensions.code. */
#define GQL_PARSE_FAILED "GRAPHQL_PARSE_FAILED"
#define GQL_VALIDATION_FAILED "GRAPHQL_VALIDATION_FAILED"
#define GQL_BAD_INPUT "BAD_USER_INPUT"
#define GQL_OVER_LIMIT "LIMIT_EXCEEDED"

/* The way from the top of "data" to a value, last step first. */
struct gql_path {
    const struct gql_path *parent;
    struct span key; /* `data` is NULL for an item of a list */
    size_t index;
};

struct gql_errors {
    struct span source; /* the document that locations are in */
    struct buf json;    /* the objects, with commas between them */
    size_t count;
};

struct gql_errors gql_errors_make(struct arena *arena, struct span source);

/* `at` points into the source, or is NULL for an error with no location. Always false, to end a failed check. */
bool gql_fail(struct gql_errors *errors, const char *code, const char *at, const char *format, ...) PRINTF_LIKE(4, 5);

/* As gql_fail(), for a document that breaks a rule of validation. */
#define gql_invalid(errors, at, ...) gql_fail(errors, GQL_VALIDATION_FAILED, at, __VA_ARGS__)

void gql_fail_field(struct gql_errors *errors, const char *code, const char *at, const struct gql_path *path,
                    const char *message);

/* Appends "errors":[...] */
void gql_errors_add(struct buf *out, const struct gql_errors *errors);

#endif
