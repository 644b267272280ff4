/* schema.h - a schema, read from a file in GraphQL's own schema language, with a resolver bound to each field.
 *
 * It may define objects, enums and directives, over the scalars Int, String, Boolean and ID. The roots are the types
 * named Query and Mutation. Interfaces, unions and input objects are refused, so every field's type is known before
 * anything runs: validation and planning count on that. */
#ifndef TIDINGS_GRAPHQL_SCHEMA_H
#define TIDINGS_GRAPHQL_SCHEMA_H

#include "app/core/embedded.h"
#include "app/likes/graphql/resolver.h"

/* A field, an argument, an enum's value, a directive, or one of a directive's locations. */
struct gql_member {
    struct span name;
    struct span description; /* `data` is NULL if there is none */
    struct span deprecation; /* likewise */
    struct gql_type *type;
    struct gql_member *arguments;
    struct gql_member *locations;
    struct gql_value *fallback;
    gql_resolver *resolve;
    struct gql_member *next;
};

struct gql_schema {
    struct gql_type *types;
    struct gql_member *directives;
    const struct gql_type *query;
    const struct gql_type *mutation; /* or NULL */
    struct gql_member *meta_fields;  /* __typename, __schema and __type */
};

/* ST_FAILED names a fault in the file, or a field that has no resolver. */
enum status gql_schema_load(struct arena *arena, const struct embedded *file, const struct gql_binding *bindings,
                            struct gql_schema *out);

/* Each gives NULL if there is none of that name. */
struct gql_type *gql_schema_type(const struct gql_schema *schema, struct span name);
const struct gql_member *gql_schema_field(const struct gql_schema *schema, const struct gql_type *type,
                                          struct span name);
const struct gql_member *gql_member_named(const struct gql_member *members, struct span name);

/* Puts the schema's type in place of the name at the heart of *type. Returns that name if there is no such type. */
const struct span *gql_schema_bind(const struct gql_schema *schema, struct gql_type **type);

/* Without its lists and non-nulls. */
const struct gql_type *gql_type_core(const struct gql_type *type);

/* "[String!]!", for a message. */
const char *gql_type_text(struct arena *arena, const struct gql_type *type);

#endif
