/* A query and, after a NUL, its variables. Whatever they are, the reply must be JSON. */
#include "app/core/json.h"
#include "app/likes/graphql/graphql.h"
#include "like_files.h"
#include "tests/fuzz/fuzz.h"

/* Something of the field's type, unless its alias asks for trouble. */
static enum status resolve_any(struct gql_call *call, struct gql_result *out)
{
    const struct gql_type *type = call->step->field->type;
    const struct gql_type *core = gql_type_core(type);
    if (span_is(call->step->key, "e") || span_is(call->step->key, "n"))
        return span_is(call->step->key, "e") ? ST_INVALID : ST_OK;
    const struct gql_result value = core->kind == KIND_OBJECT ? gql_object(core) : gql_text(call->step->key);
    *out = value;
    struct gql_result *items = type->of && type->of->kind == KIND_LIST ? gql_list(call->arena, 2, out) : NULL;
    if (items)
        items[0] = items[1] = value;
    return ST_OK;
}

static const struct gql_schema *load_schema(void)
{
    static const struct gql_binding bindings[] = {
        { "Query", NULL, resolve_any },  { "Mutation", NULL, resolve_any }, { "Viewer", NULL, resolve_any },
        { "Entity", NULL, resolve_any }, { "Ranking", NULL, resolve_any },  { 0 },
    };
    static struct arena arena;
    static struct gql_schema schema;
    if (!schema.query) {
        arena = arena_make(MIB);
        const enum status st = gql_schema_load(&arena, LIKE_FILE_SCHEMA_GRAPHQL, bindings, &schema);
        assert(st == ST_OK);
    }
    return &schema;
}

static void fuzz(struct arena *arena, struct span input)
{
    const char *end = input.len ? memchr(input.data, '\0', input.len) : NULL;
    struct gql_request request = { .query = { input.data, end ? (size_t)(end - input.data) : input.len } };
    struct json_object *variables = NULL;
    if (json_read(span_skip(input, request.query.len + 1), &variables) == ST_OK &&
        json_object_is_type(variables, json_type_object))
        request.variables = variables;

    struct gql_operation operation;
    struct buf reply = buf_in(arena);
    if (gql_prepare(arena, load_schema(), &request, &operation)) {
        gql_execute(&operation, NULL, &reply);
    } else {
        assert(operation.errors.count || arena->failed);
        buf_add_char(&reply, '{');
        gql_errors_add(&reply, &operation.errors);
        buf_add_char(&reply, '}');
    }
    struct json_object *json = NULL;
    const enum status st = json_read(buf_span(&reply), &json);
    assert(st == ST_OK || arena->failed);
    json_object_put(json);
    json_object_put(variables);
}
