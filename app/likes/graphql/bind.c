#include "app/likes/graphql/bind.h"

#include "app/likes/graphql/values.h"

struct binder {
    struct arena *arena;
    const struct gql_schema *schema;
    struct gql_errors *errors;
    struct names fragments;
};

static void bind_arguments(struct binder *binder, const char *at, const struct gql_member *owner,
                           const struct gql_argument *arguments)
{
    struct names seen = { 0 };
    for (const struct gql_argument *argument = arguments; argument; argument = argument->next) {
        const struct gql_member *wanted = gql_member_named(owner->arguments, argument->name);
        if (!wanted) {
            gql_invalid(binder->errors, argument->name.data, "%.*s has no argument \"%.*s\"", SPAN_ARG(owner->name),
                        SPAN_ARG(argument->name));
        } else if (names_add(&seen, binder->arena, argument->name, argument->value)) {
            gql_invalid(binder->errors, argument->name.data, "the argument \"%.*s\" is given twice",
                        SPAN_ARG(argument->name));
        } else {
            argument->value->place_has_default = wanted->fallback != NULL;
            values_check(binder->arena, argument->value, wanted->type, binder->errors);
        }
    }
    for (const struct gql_member *wanted = owner->arguments; wanted; wanted = wanted->next)
        if (wanted->type->kind == KIND_NON_NULL && !wanted->fallback && !names_find(&seen, wanted->name))
            gql_invalid(binder->errors, at, "%.*s needs the argument \"%.*s\", of type %s", SPAN_ARG(owner->name),
                        SPAN_ARG(wanted->name), gql_type_text(binder->arena, wanted->type));
}

static void bind_directives(struct binder *binder, struct gql_directive *directives, const char *location)
{
    struct names seen = { 0 };
    for (struct gql_directive *each = directives; each; each = each->next) {
        const struct gql_member *defined = gql_member_named(binder->schema->directives, each->name);
        if (!defined)
            gql_invalid(binder->errors, each->at, "there is no directive @%.*s", SPAN_ARG(each->name));
        else if (!gql_member_named(defined->locations, span_of(location)))
            gql_invalid(binder->errors, each->at, "@%.*s cannot be used on %s", SPAN_ARG(each->name), location);
        else if (names_add(&seen, binder->arena, each->name, each))
            gql_invalid(binder->errors, each->at, "@%.*s is used twice in one place", SPAN_ARG(each->name));
        else
            bind_arguments(binder, each->at, defined, each->arguments);
    }
}

/* NULL if no fragment can be on it. */
static const struct gql_type *bind_condition(struct binder *binder, struct span name)
{
    const struct gql_type *type = gql_schema_type(binder->schema, name);
    if (type && type->kind == KIND_OBJECT)
        return type;
    gql_invalid(binder->errors, name.data,
                type ? "a fragment cannot be on %.*s, which has no fields" : "there is no type %.*s", SPAN_ARG(name));
    return NULL;
}

static void check_fit(struct binder *binder, const struct gql_selection *fragment, const struct gql_type *type,
                      const struct gql_type *parent)
{
    if (type && type != parent)
        gql_invalid(binder->errors, fragment->at, "a fragment on %.*s cannot be used in %.*s", SPAN_ARG(type->name),
                    SPAN_ARG(parent->name));
}

static void bind_selections(struct binder *binder, struct gql_selection *selections, const struct gql_type *parent);

static void bind_field(struct binder *binder, struct gql_selection *field, const struct gql_type *parent)
{
    field->field = gql_schema_field(binder->schema, parent, field->name);
    if (!field->field) {
        gql_invalid(binder->errors, field->at, "%.*s has no field \"%.*s\"", SPAN_ARG(parent->name),
                    SPAN_ARG(field->name));
        return;
    }
    const struct gql_type *type = gql_type_core(field->field->type);
    bind_arguments(binder, field->at, field->field, field->arguments);
    bind_directives(binder, field->directives, "FIELD");
    if ((type->kind == KIND_OBJECT) == (field->selections != NULL))
        bind_selections(binder, field->selections, type);
    else
        gql_invalid(binder->errors, field->at, "\"%.*s\" is of type %.*s, so %s", SPAN_ARG(field->name),
                    SPAN_ARG(type->name), field->selections ? "it has no fields" : "it needs fields in { }");
}

static void bind_spread(struct binder *binder, struct gql_selection *spread, const struct gql_type *parent)
{
    bind_directives(binder, spread->directives, "FRAGMENT_SPREAD");
    spread->fragment = names_find(&binder->fragments, spread->name);
    if (spread->fragment)
        check_fit(binder, spread, spread->fragment->type, parent);
    else
        gql_invalid(binder->errors, spread->name.data, "there is no fragment %.*s", SPAN_ARG(spread->name));
}

static void bind_inline(struct binder *binder, struct gql_selection *fragment, const struct gql_type *parent)
{
    const struct gql_type *type = fragment->name.len ? bind_condition(binder, fragment->name) : parent;
    check_fit(binder, fragment, type, parent);
    bind_directives(binder, fragment->directives, "INLINE_FRAGMENT");
    bind_selections(binder, fragment->selections, type);
}

/* `parent` is NULL after an error, below which nothing can be judged. */
static void bind_selections(struct binder *binder, struct gql_selection *selections, const struct gql_type *parent)
{
    for (struct gql_selection *each = selections; each && parent; each = each->next) {
        if (each->kind == SELECT_FIELD)
            bind_field(binder, each, parent);
        else if (each->kind == SELECT_SPREAD)
            bind_spread(binder, each, parent);
        else
            bind_inline(binder, each, parent);
    }
}

static void bind_variables(struct binder *binder, struct gql_definition *operation)
{
    for (struct gql_variable *variable = operation->variables; variable; variable = variable->next) {
        if (names_add(&operation->variable_names, binder->arena, variable->name, variable))
            gql_invalid(binder->errors, variable->name.data, "there are two variables $%.*s", SPAN_ARG(variable->name));
        const char *type_at = gql_type_core(variable->type)->name.data;
        const struct span *unknown = gql_schema_bind(binder->schema, &variable->type);
        if (unknown)
            gql_invalid(binder->errors, type_at, "there is no type %.*s", SPAN_ARG(*unknown));
        else if (gql_type_core(variable->type)->kind == KIND_OBJECT)
            gql_invalid(binder->errors, type_at, "a variable cannot be of type %s, which is only for results",
                        gql_type_text(binder->arena, variable->type));
        else if (variable->fallback)
            values_check(binder->arena, variable->fallback, variable->type, binder->errors);
        bind_directives(binder, variable->directives, "VARIABLE_DEFINITION");
    }
}

static void bind_root(struct binder *binder, struct gql_definition *operation)
{
    if (operation->kind != DEFINE_SUBSCRIPTION)
        operation->type = operation->kind == DEFINE_QUERY ? binder->schema->query : binder->schema->mutation;
    if (!operation->type)
        gql_invalid(binder->errors, operation->at, "the schema has no operations of this kind");
}

static void bind_heads(struct binder *binder, struct gql_definition *document)
{
    struct names operations = { 0 };
    size_t operation_count = 0;
    for (struct gql_definition *each = document; each; each = each->next) {
        const bool is_fragment = each->kind == DEFINE_FRAGMENT;
        if (names_add(is_fragment ? &binder->fragments : &operations, binder->arena, each->name, each) &&
            each->name.len)
            gql_invalid(binder->errors, each->name.data, "there are two %s named %.*s",
                        is_fragment ? "fragments" : "operations", SPAN_ARG(each->name));
        operation_count += !is_fragment;
        if (is_fragment)
            each->type = bind_condition(binder, each->condition);
        else
            bind_root(binder, each);
    }
    const struct gql_definition *anonymous = names_find(&operations, span_of(NULL));
    if (anonymous && operation_count > 1)
        gql_invalid(binder->errors, anonymous->at, "an operation needs a name unless it is the only one");
}

void bind_document(struct arena *arena, const struct gql_schema *schema, struct gql_definition *document,
                   struct gql_errors *errors)
{
    static const char *const locations[] = { "QUERY", "MUTATION", "SUBSCRIPTION", "FRAGMENT_DEFINITION" }; /* by kind */
    struct binder binder = { .arena = arena, .schema = schema, .errors = errors };
    bind_heads(&binder, document);
    for (struct gql_definition *each = document; each; each = each->next) {
        bind_variables(&binder, each);
        bind_directives(&binder, each->directives, locations[each->kind]);
        bind_selections(&binder, each->selections, each->type);
    }
}
