/* bind.h - the first half of validation: the rules that need a look at only one place in a document.
 *
 * It ties each name to what it means. If it reports nothing, all that syntax.h marks as bound is set. */
#ifndef TIDINGS_GRAPHQL_BIND_H
#define TIDINGS_GRAPHQL_BIND_H

#include "app/likes/graphql/schema.h"

void bind_document(struct arena *arena, const struct gql_schema *schema, struct gql_definition *document,
                   struct gql_errors *errors);

#endif
