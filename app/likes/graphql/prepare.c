#include "app/likes/graphql/graphql.h"
#include "app/likes/graphql/validate.h"
#include "app/likes/graphql/values.h"

static struct gql_definition *choose_operation(struct gql_definition *document, struct span name,
                                               struct gql_errors *errors)
{
    struct gql_definition *chosen = NULL;
    for (struct gql_definition *each = document; each; each = each->next) {
        if (each->kind == DEFINE_FRAGMENT || (name.len && !span_equal(each->name, name)))
            continue;
        if (chosen) {
            gql_fail(errors, GQL_BAD_INPUT, NULL, "there are several operations, so operationName must choose one");
            return NULL;
        }
        chosen = each;
    }
    if (!chosen)
        gql_fail(errors, GQL_BAD_INPUT, NULL, "there is no operation named \"%.*s\"", SPAN_ARG(name));
    return chosen;
}

bool gql_prepare(struct arena *arena, const struct gql_schema *schema, const struct gql_request *request,
                 struct gql_operation *out)
{
    *out = (struct gql_operation){ arena, schema, .errors = gql_errors_make(arena, request->query) };
    if (request->query.len > GQL_QUERY_MAX)
        return gql_fail(&out->errors, GQL_OVER_LIMIT, NULL, "the query is longer than %zu KB", GQL_QUERY_MAX / KIB);
    struct gql_lexer lexer = lexer_start(arena, &out->errors);
    struct gql_planner planner = { .arena = arena, .errors = &out->errors };
    struct gql_definition *document = syntax_document(&lexer);
    if (!document || !validate_document(&planner, schema, document))
        return false;
    struct gql_definition *operation = choose_operation(document, request->operation_name, &out->errors);
    if (!operation || !values_read_variables(arena, operation, request->variables, &out->errors))
        return false;
    planner.operation = operation;
    out->root = operation->type;
    out->steps = plan_operation(&planner);
    return !out->errors.count && !arena->failed;
}
