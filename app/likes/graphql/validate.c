/* The rules that follow an operation through its fragments. The others are in bind.c, and merging in plan.c. */
#include "app/likes/graphql/validate.h"

#include "app/likes/graphql/bind.h"

static bool is_subtype(const struct gql_type *given, const struct gql_type *wanted)
{
    if (given->kind == KIND_NON_NULL)
        return is_subtype(given->of, wanted->kind == KIND_NON_NULL ? wanted->of : wanted);
    if (given->kind == KIND_LIST && wanted->kind == KIND_LIST)
        return is_subtype(given->of, wanted->of);
    return given == wanted;
}

static bool may_stand(const struct gql_variable *variable, const struct gql_value *use)
{
    const bool has_default = use->place_has_default || (variable->fallback && variable->fallback->kind != VALUE_NULL);
    return is_subtype(variable->type, has_default && use->place->kind == KIND_NON_NULL ? use->place->of : use->place);
}

static void walk_values(struct gql_planner *planner, const struct gql_value *values)
{
    for (const struct gql_value *value = values; value; value = value->next) {
        if (value->next && !plan_spend(planner, value->source.data, 1))
            return;
        walk_values(planner, value->items);
        if (value->kind != VALUE_VARIABLE)
            continue;
        struct gql_variable *variable = names_find(&planner->operation->variable_names, value->text);
        if (!variable) {
            gql_invalid(planner->errors, value->source.data, "the operation has no variable $%.*s",
                        SPAN_ARG(value->text));
            continue;
        }
        variable->used = true;
        if (!may_stand(variable, value))
            gql_invalid(planner->errors, value->source.data, "$%.*s is of type %s, where %s is needed",
                        SPAN_ARG(value->text), gql_type_text(planner->arena, variable->type),
                        gql_type_text(planner->arena, value->place));
    }
}

static void walk_arguments(struct gql_planner *planner, const struct gql_argument *arguments)
{
    for (; arguments; arguments = arguments->next)
        walk_values(planner, arguments->value);
}

static void walk_directives(struct gql_planner *planner, const struct gql_directive *directives)
{
    for (; directives; directives = directives->next)
        walk_arguments(planner, directives->arguments);
}

static void walk_selections(struct gql_planner *planner, const struct gql_selection *selections);

static void walk_definition(struct gql_planner *planner, struct gql_definition *definition)
{
    definition->visit = planner->visits;
    definition->being_walked = true;
    walk_directives(planner, definition->directives);
    walk_selections(planner, definition->selections);
    definition->being_walked = false;
}

static void walk_selections(struct gql_planner *planner, const struct gql_selection *selections)
{
    for (const struct gql_selection *each = selections; each && plan_spend(planner, each->at, 1); each = each->next) {
        walk_arguments(planner, each->arguments);
        walk_directives(planner, each->directives);
        if (each->kind != SELECT_SPREAD)
            walk_selections(planner, each->selections);
        else if (each->fragment->being_walked)
            gql_invalid(planner->errors, each->at, "the fragment %.*s is used within itself", SPAN_ARG(each->name));
        else if (each->fragment->visit != planner->visits)
            walk_definition(planner, each->fragment);
    }
}

static bool check_uses(struct gql_planner *planner, struct gql_definition *document)
{
    for (struct gql_definition *operation = document; operation; operation = operation->next) {
        if (operation->kind == DEFINE_FRAGMENT)
            continue;
        planner->operation = operation;
        planner->visits++;
        walk_definition(planner, operation);
        if (planner->expanded > GQL_EXPANSION_MAX)
            return false;
        for (const struct gql_variable *variable = operation->variables; variable; variable = variable->next)
            if (!variable->used)
                gql_invalid(planner->errors, variable->at, "the variable $%.*s is never used",
                            SPAN_ARG(variable->name));
    }
    for (const struct gql_definition *each = document; each; each = each->next)
        if (!each->visit)
            gql_invalid(planner->errors, each->at, "the fragment %.*s is never used", SPAN_ARG(each->name));
    return !planner->errors->count;
}

bool validate_document(struct gql_planner *planner, const struct gql_schema *schema, struct gql_definition *document)
{
    bind_document(planner->arena, schema, document, planner->errors);
    if (planner->errors->count || planner->arena->failed || !check_uses(planner, document))
        return false;
    planner->expanded = 0;
    planner->checking = true;
    for (planner->operation = document; planner->operation; planner->operation = planner->operation->next)
        if (planner->operation->kind != DEFINE_FRAGMENT)
            plan_operation(planner);
    planner->expanded = 0;
    planner->checking = false;
    return !planner->errors->count && !planner->arena->failed;
}
