/* A field that is not mentioned here is null: it is about something that no schema of ours can have. */
#include "app/likes/graphql/introspection.h"

#include "app/likes/graphql/schema.h"

static bool asks_for(const struct gql_call *call, const char *field)
{
    return span_is(call->step->field->name, field);
}

static enum status list_members(struct gql_call *call, const struct gql_member *members, struct gql_result *out)
{
    size_t count = 0;
    for (const struct gql_member *member = members; member; member = member->next)
        count++;
    struct gql_result *items = gql_list(call->arena, count, out);
    if (!items)
        return arena_status(call->arena);
    const bool all = gql_is_true(gql_step_argument(call->step, "includeDeprecated"));
    const bool by_name = gql_type_core(call->step->field->type)->kind == KIND_ENUM;
    out->count = 0;
    for (const struct gql_member *member = members; member; member = member->next)
        if (all || !member->deprecation.data)
            items[out->count++] = by_name ? gql_text(member->name) : gql_object(member);
    return ST_OK;
}

static enum status list_types(struct gql_call *call, struct gql_result *out)
{
    size_t count = 0;
    for (const struct gql_type *type = call->schema->types; type; type = type->next)
        count++;
    struct gql_result *items = gql_list(call->arena, count, out);
    for (const struct gql_type *type = call->schema->types; items && type; type = type->next)
        *items++ = gql_object(type);
    return arena_status(call->arena);
}

static enum status resolve_meta(struct gql_call *call, struct gql_result *out)
{
    if (asks_for(call, "__typename"))
        *out = gql_text(call->parent_type->name);
    else if (asks_for(call, "__schema"))
        *out = gql_object(call->schema);
    else
        *out = gql_object(gql_schema_type(call->schema, gql_step_argument(call->step, "name")->text));
    return ST_OK;
}

static enum status resolve_schema(struct gql_call *call, struct gql_result *out)
{
    if (asks_for(call, "types"))
        return list_types(call, out);
    if (asks_for(call, "directives"))
        return list_members(call, call->schema->directives, out);
    if (asks_for(call, "queryType"))
        *out = gql_object(call->schema->query);
    else if (asks_for(call, "mutationType"))
        *out = gql_object(call->schema->mutation);
    return ST_OK;
}

static enum status resolve_type(struct gql_call *call, struct gql_result *out)
{
    static const char *const kinds[] = {
        [KIND_SCALAR] = "SCALAR", [KIND_OBJECT] = "OBJECT",     [KIND_ENUM] = "ENUM",
        [KIND_LIST] = "LIST",     [KIND_NON_NULL] = "NON_NULL",
    };
    const struct gql_type *type = call->parent;
    if ((type->kind == KIND_OBJECT && asks_for(call, "fields")) ||
        (type->kind == KIND_ENUM && asks_for(call, "enumValues")))
        return list_members(call, type->members, out);
    if (type->kind == KIND_OBJECT && asks_for(call, "interfaces"))
        return list_members(call, NULL, out);
    if (asks_for(call, "kind"))
        *out = gql_text(span_of(kinds[type->kind]));
    else if (asks_for(call, "name"))
        *out = gql_text(type->name);
    else if (asks_for(call, "description"))
        *out = gql_text(type->description);
    else if (asks_for(call, "ofType"))
        *out = gql_object(type->of);
    return ST_OK;
}

static enum status resolve_member(struct gql_call *call, struct gql_result *out)
{
    const struct gql_member *member = call->parent;
    if (asks_for(call, "args"))
        return list_members(call, member->arguments, out);
    if (asks_for(call, "locations"))
        return list_members(call, member->locations, out);
    if (asks_for(call, "name"))
        *out = gql_text(member->name);
    else if (asks_for(call, "description"))
        *out = gql_text(member->description);
    else if (asks_for(call, "type"))
        *out = gql_object(member->type);
    else if (asks_for(call, "defaultValue") && member->fallback)
        *out = gql_text(member->fallback->source);
    else if (asks_for(call, "isDeprecated"))
        *out = gql_boolean(member->deprecation.data != NULL);
    else if (asks_for(call, "deprecationReason"))
        *out = gql_text(member->deprecation);
    else if (asks_for(call, "isRepeatable"))
        *out = gql_boolean(false);
    return ST_OK;
}

const struct gql_binding introspection_bindings[] = {
    { "__Meta", NULL, resolve_meta },         { "__Schema", NULL, resolve_schema },
    { "__Type", NULL, resolve_type },         { "__Field", NULL, resolve_member },
    { "__InputValue", NULL, resolve_member }, { "__EnumValue", NULL, resolve_member },
    { "__Directive", NULL, resolve_member },  { 0 },
};
