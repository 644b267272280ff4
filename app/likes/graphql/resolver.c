#include "app/likes/graphql/resolver.h"

const struct gql_value *gql_step_argument(const struct gql_step *step, const char *name)
{
    for (const struct gql_argument *argument = step->arguments; argument; argument = argument->next)
        if (span_is(argument->name, name))
            return argument->value->kind == VALUE_NULL ? NULL : argument->value;
    return NULL;
}

bool gql_is_true(const struct gql_value *value)
{
    return value && value->kind == VALUE_BOOLEAN && span_is(value->text, "true");
}

int64_t gql_int_of(const struct gql_value *value)
{
    int64_t number = 0;
    return span_to_int(value->text, INT32_MIN, INT32_MAX, &number) ? number : 0;
}

struct gql_result *gql_list(struct arena *arena, size_t count, struct gql_result *out)
{
    struct gql_result *items = arena_alloc_array(arena, count + 1, sizeof *items);
    if (items)
        *out = (struct gql_result){ .kind = RESULT_LIST, .items = items, .count = count };
    return items;
}
