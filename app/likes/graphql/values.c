#include "app/likes/graphql/values.h"

#include <math.h>

#include "app/core/json.h"
#include "app/likes/graphql/strings.h"

#define LARGEST_EXACT_DOUBLE 9007199254740992.0

static const struct gql_type *nullable(const struct gql_type *type)
{
    return type->kind == KIND_NON_NULL ? type->of : type;
}

static bool is_of_leaf_type(const struct gql_value *value, const struct gql_type *type)
{
    int64_t number = 0;
    if (type->kind == KIND_ENUM)
        return value->kind == VALUE_ENUM && gql_member_named(type->members, value->text);
    if (span_is(type->name, "Boolean"))
        return value->kind == VALUE_BOOLEAN;
    if (span_is(type->name, "Int"))
        return value->kind == VALUE_INT && span_to_int(value->text, INT32_MIN, INT32_MAX, &number);
    return value->kind == VALUE_STRING || (value->kind == VALUE_INT && span_is(type->name, "ID"));
}

void values_check(struct arena *arena, struct gql_value *value, const struct gql_type *type, struct gql_errors *errors)
{
    if (value->kind == VALUE_VARIABLE) {
        value->place = type;
    } else if (value->kind == VALUE_LIST && nullable(type)->kind == KIND_LIST) {
        for (struct gql_value *item = value->items; item; item = item->next)
            values_check(arena, item, nullable(type)->of, errors);
    } else if (value->kind == VALUE_NULL ? type->kind == KIND_NON_NULL : !is_of_leaf_type(value, gql_type_core(type))) {
        gql_invalid(errors, value->source.data, "expected a value of type %s, found %.*s", gql_type_text(arena, type),
                    SPAN_ARG(value->source));
    }
}

static bool are_same(const struct gql_value *a, const struct gql_value *b)
{
    for (; a && b; a = a->next, b = b->next)
        if (a->kind != b->kind || strings_is_block(a->source) != strings_is_block(b->source) ||
            !(a->kind == VALUE_LIST ? are_same(a->items, b->items) : span_equal(a->text, b->text)))
            return false;
    return !a && !b;
}

/* NULL if there is none of that name. */
static const struct gql_argument *values_argument_named(const struct gql_argument *arguments, struct span name)
{
    while (arguments && !span_equal(arguments->name, name))
        arguments = arguments->next;
    return arguments;
}

bool values_same_arguments(const struct gql_argument *first, const struct gql_argument *second)
{
    const struct gql_argument *uncounted = second;
    for (; first && uncounted; first = first->next, uncounted = uncounted->next) {
        const struct gql_argument *twin = values_argument_named(second, first->name);
        if (!twin || !are_same(first->value, twin->value))
            return false;
    }
    return !first && !uncounted;
}

struct reading {
    struct arena *arena;
    size_t count;
};

/* JSON does not tell 1 from 1.0, nor a string from an enum's value. */
static struct gql_value json_leaf(struct arena *arena, struct json_object *json, const struct gql_type *type)
{
    if (json_object_is_type(json, json_type_string))
        return (struct gql_value){ type->kind == KIND_ENUM ? VALUE_ENUM : VALUE_STRING, .text = json_span(json) };
    if (json_object_is_type(json, json_type_boolean))
        return (struct gql_value){ VALUE_BOOLEAN, .text = span_of(json_object_get_boolean(json) ? "true" : "false") };
    const bool is_number = json_object_is_type(json, json_type_int) || json_object_is_type(json, json_type_double);
    const double number = is_number ? json_object_get_double(json) : NAN;
    if (fabs(number) <= LARGEST_EXACT_DOUBLE && number == trunc(number))
        return (struct gql_value){ VALUE_INT, .text = span_of(arena_printf(arena, "%lld", (long long)number)) };
    return (struct gql_value){ .kind = VALUE_OBJECT };
}

/* NULL if it is not of the type. */
static struct gql_value *from_json(struct reading *reading, struct json_object *json, const struct gql_type *type)
{
    struct gql_value *value =
        ++reading->count <= GQL_VARIABLE_ITEMS_MAX ? arena_alloc(reading->arena, sizeof *value) : NULL;
    if (!value || !json)
        return type->kind == KIND_NON_NULL ? NULL : value;
    type = nullable(type);
    if (type->kind != KIND_LIST) {
        *value = json_leaf(reading->arena, json, type);
        return is_of_leaf_type(value, type) ? value : NULL;
    }
    value->kind = VALUE_LIST;
    const bool is_array = json_object_is_type(json, json_type_array);
    const size_t count = is_array ? json_object_array_length(json) : 1;
    struct gql_value **last = &value->items;
    for (size_t i = 0; i < count; i++, last = &(*last)->next)
        if ((*last = from_json(reading, is_array ? json_object_array_get_idx(json, i) : json, type->of)) == NULL)
            return NULL;
    return value;
}

bool values_read_variables(struct arena *arena, struct gql_definition *operation, struct json_object *given,
                           struct gql_errors *errors)
{
    struct reading reading = { .arena = arena };
    for (struct gql_variable *variable = operation->variables; variable; variable = variable->next) {
        struct json_object *json = NULL;
        const char *name = span_dup(arena, variable->name);
        const bool is_given = name && json_object_object_get_ex(given, name, &json);
        variable->value = is_given ? from_json(&reading, json, variable->type) : variable->fallback;
        if (reading.count > GQL_VARIABLE_ITEMS_MAX)
            return gql_fail(errors, GQL_OVER_LIMIT, variable->at, "the variables hold more than %d values",
                            GQL_VARIABLE_ITEMS_MAX);
        if (!variable->value && (is_given || variable->type->kind == KIND_NON_NULL))
            gql_fail(errors, GQL_BAD_INPUT, variable->at, "the variable $%.*s %s of type %s", SPAN_ARG(variable->name),
                     is_given ? "is not" : "needs a value", gql_type_text(arena, variable->type));
    }
    return !errors->count && !arena->failed;
}

/* NULL for a variable that has no value. */
static const struct gql_value *look_up(const struct gql_definition *operation, const struct gql_value *value)
{
    if (value->kind != VALUE_VARIABLE)
        return value;
    const struct gql_variable *variable = names_find(&operation->variable_names, value->text);
    return variable->value;
}

/* A copy with variables put in and lone items made lists. NULL if that leaves a null where none may be. */
static struct gql_value *complete(struct arena *arena, const struct gql_definition *operation,
                                  const struct gql_value *written, const struct gql_type *type)
{
    const struct gql_value *value = look_up(operation, written);
    struct gql_value *copy = arena_alloc(arena, sizeof *copy);
    if (!copy || !value || value->kind == VALUE_NULL)
        return type->kind == KIND_NON_NULL ? NULL : copy;
    type = nullable(type);
    *copy = (struct gql_value){ type->kind == KIND_LIST ? VALUE_LIST : value->kind, .text = value->text };
    if (type->kind != KIND_LIST)
        return copy;
    if (value->kind != VALUE_LIST) {
        copy->items = complete(arena, operation, value, type->of);
        return copy->items ? copy : NULL;
    }
    if (!value->source.data) { /* read from JSON, and so complete: any number of fields may share it */
        copy->items = value->items;
        return copy;
    }
    struct gql_value **last = &copy->items;
    for (const struct gql_value *item = value->items; item; item = item->next, last = &(*last)->next)
        if ((*last = complete(arena, operation, item, type->of)) == NULL)
            return NULL;
    return copy;
}

const char *values_for_arguments(struct arena *arena, const struct gql_definition *operation,
                                 const struct gql_member *defined, const struct gql_argument *written,
                                 const struct gql_argument **out)
{
    struct gql_argument *arguments = NULL;
    for (const struct gql_member *wanted = defined->arguments; wanted; wanted = wanted->next) {
        const struct gql_argument *given = values_argument_named(written, wanted->name);
        const struct gql_value *value = given && look_up(operation, given->value) ? given->value : wanted->fallback;
        struct gql_argument *argument = value ? arena_alloc(arena, sizeof *argument) : NULL;
        if (!argument)
            continue;
        *argument = (struct gql_argument){ wanted->name, complete(arena, operation, value, wanted->type), arguments };
        if (!argument->value)
            return arena_printf(arena, "the argument \"%.*s\" of type %s is given a null", SPAN_ARG(wanted->name),
                                gql_type_text(arena, wanted->type));
        arguments = argument;
    }
    *out = arguments;
    return NULL;
}
