/* values.h - input values: checking those in a query, reading those in its variables, and putting the two together. */
#ifndef TIDINGS_GRAPHQL_VALUES_H
#define TIDINGS_GRAPHQL_VALUES_H

#include "app/likes/graphql/schema.h"

struct json_object;

enum { GQL_VARIABLE_ITEMS_MAX = 10000 }; /* values in all of a request's variables */

/* Reports each part that is not of the type, and notes on each variable what is wanted of it. */
void values_check(struct arena *arena, struct gql_value *value, const struct gql_type *type, struct gql_errors *errors);

/* Whether they are written the same way, apart from order and spacing. */
bool values_same_arguments(const struct gql_argument *first, const struct gql_argument *second);

/* Sets the value of each of the operation's variables. `given` is a JSON object or NULL, and must outlive them. */
bool values_read_variables(struct arena *arena, struct gql_definition *operation, struct json_object *given,
                           struct gql_errors *errors);

/* The arguments that `defined` takes, from those that are `written`. Returns why they cannot be used, or NULL. */
const char *values_for_arguments(struct arena *arena, const struct gql_definition *operation,
                                 const struct gql_member *defined, const struct gql_argument *written,
                                 const struct gql_argument **out);

#endif
