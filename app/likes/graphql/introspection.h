/* introspection.h - the resolvers of the types in builtin.graphql. */
#ifndef TIDINGS_GRAPHQL_INTROSPECTION_H
#define TIDINGS_GRAPHQL_INTROSPECTION_H

#include "app/likes/graphql/resolver.h"

extern const struct gql_binding introspection_bindings[];

#endif
