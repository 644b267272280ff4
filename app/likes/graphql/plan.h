/* plan.h - an operation's selections as the steps that answer it: fragments expanded, and fields of one key merged. */
#ifndef TIDINGS_GRAPHQL_PLAN_H
#define TIDINGS_GRAPHQL_PLAN_H

#include "app/likes/graphql/schema.h"

enum {
    GQL_DEPTH_MAX = 20,       /* fields within fields; the usual introspection query needs 15 */
    GQL_EXPANSION_MAX = 5000, /* selections, and items of list arguments, once every fragment is written out */
};

struct gql_planner {
    struct arena *arena;
    struct gql_errors *errors;
    const struct gql_definition *operation;
    bool checking;   /* for validation: ignores directives and variables, and reports fields that cannot merge */
    size_t expanded; /* towards GQL_EXPANSION_MAX */
    size_t visits;   /* numbers the walks through fragments */
};

/* The document must be bound, and have no cycle. A failure is in planner->errors. */
struct gql_step *plan_operation(struct gql_planner *planner);

/* Counts towards GQL_EXPANSION_MAX. False past it, which is reported once. */
bool plan_spend(struct gql_planner *planner, const char *at, size_t amount);

#endif
