/* graphql.h - from the text of a request to the JSON of its reply, in two steps. No I/O: that is for the resolvers.
 *
 * When memory runs out the results mean nothing, so ask arena_status() after each step. */
#ifndef TIDINGS_GRAPHQL_GRAPHQL_H
#define TIDINGS_GRAPHQL_GRAPHQL_H

#include "app/likes/graphql/schema.h"

struct json_object;

#define GQL_QUERY_MAX (256 * KIB)
#define GQL_REPLY_MAX (2 * MIB)

enum { GQL_COST_MAX = 20000 }; /* values in a reply: each field and each item of a list is one */

struct gql_request {
    struct span query;
    struct span operation_name;    /* empty for the only one */
    struct json_object *variables; /* an object, or NULL */
};

struct gql_operation {
    struct arena *arena;
    const struct gql_schema *schema;
    const struct gql_type *root;
    struct gql_step *steps;
    struct gql_errors errors;
};

/* Parses and validates the request, and plans the operation that it names. If it is false, out->errors says why. */
bool gql_prepare(struct arena *arena, const struct gql_schema *schema, const struct gql_request *request,
                 struct gql_operation *out);

/* Runs the steps in order, and appends the reply: its data, and its errors if there are any. */
void gql_execute(struct gql_operation *operation, void *context, struct buf *out);

#endif
