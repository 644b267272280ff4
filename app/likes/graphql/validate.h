/* validate.h - section 5 of the specification, and our limits. Its cost is bounded by the document's length and by
 * GQL_EXPANSION_MAX, however the fragments refer to each other. */
#ifndef TIDINGS_GRAPHQL_VALIDATE_H
#define TIDINGS_GRAPHQL_VALIDATE_H

#include "app/likes/graphql/plan.h"

/* Takes a planner with only its arena and errors set, and leaves it ready to plan any of the operations. */
bool validate_document(struct gql_planner *planner, const struct gql_schema *schema, struct gql_definition *document);

#endif
