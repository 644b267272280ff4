#include "app/likes/graphql/plan.h"

#include "app/likes/graphql/values.h"

/* Each such list multiplies the reply by the size of the schema, and no client needs a third. */
enum { INTROSPECTION_LISTS_MAX = 2 };

/* One of the selection sets that are merged into a step. */
struct part {
    const struct gql_selection *selections;
    struct part *next;
};

/* The fields that share a key. */
struct group {
    struct gql_step step;
    const struct gql_selection *first;
    struct part *parts;
    struct part **last_part;
    struct group *next;
};

struct collection {
    struct names keys;
    struct group *groups;
    struct group **last_group;
    size_t visit;
};

struct depth {
    int fields;
    int introspection_lists;
};

bool plan_spend(struct gql_planner *planner, const char *at, size_t amount)
{
    const bool was_within = planner->expanded <= GQL_EXPANSION_MAX;
    planner->expanded += amount;
    if (was_within && planner->expanded > GQL_EXPANSION_MAX)
        gql_fail(planner->errors, GQL_OVER_LIMIT, at,
                 "with its fragments written out, the query has more than %d selections and list items",
                 GQL_EXPANSION_MAX);
    return planner->expanded <= GQL_EXPANSION_MAX;
}

static const struct gql_value *look_up(const struct gql_planner *planner, const struct gql_value *value)
{
    const struct gql_variable *variable =
        value->kind == VALUE_VARIABLE ? names_find(&planner->operation->variable_names, value->text) : NULL;
    return !variable ? value : planner->checking ? variable->fallback : variable->value;
}

static bool is_included(struct gql_planner *planner, const struct gql_selection *selection)
{
    for (const struct gql_directive *each = selection->directives; each && !planner->checking; each = each->next) {
        const bool is_skip = span_is(each->name, "skip");
        if (!is_skip && !span_is(each->name, "include"))
            continue;
        const struct gql_value *condition = look_up(planner, each->arguments->value);
        if (!condition || condition->kind == VALUE_NULL)
            return gql_fail(planner->errors, GQL_BAD_INPUT, each->at, "@%.*s is given a null", SPAN_ARG(each->name));
        if (gql_is_true(condition) == is_skip)
            return false;
    }
    return true;
}

/* What it costs to compare and complete a field's arguments. */
static size_t item_count(const struct gql_planner *planner, const struct gql_value *value)
{
    size_t count = 0;
    value = look_up(planner, value);
    for (const struct gql_value *item = value ? value->items : NULL; item; item = item->next)
        count += 1 + item_count(planner, item);
    return count;
}

static void check_merge(struct gql_planner *planner, const struct gql_selection *first,
                        const struct gql_selection *field)
{
    if (first->field != field->field)
        gql_invalid(planner->errors, field->at, "\"%.*s\" stands for both %.*s and %.*s; give one an alias",
                    SPAN_ARG(field->key), SPAN_ARG(first->name), SPAN_ARG(field->name));
    else if (!values_same_arguments(first->arguments, field->arguments))
        gql_invalid(planner->errors, field->at, "\"%.*s\" is asked for with different arguments; give one an alias",
                    SPAN_ARG(field->key));
}

static void collect_field(struct gql_planner *planner, struct collection *collection, const struct gql_selection *field)
{
    for (const struct gql_argument *each = field->arguments; each && planner->checking; each = each->next)
        if (!plan_spend(planner, field->at, item_count(planner, each->value)))
            return;
    struct group *group = names_find(&collection->keys, field->key);
    if (group && planner->checking)
        check_merge(planner, group->first, field);
    if (!group && (group = arena_alloc(planner->arena, sizeof *group)) != NULL) {
        *group = (struct group){ { field->key, field->at, .field = field->field }, field, .last_part = &group->parts };
        names_add(&collection->keys, planner->arena, field->key, group);
        *collection->last_group = group;
        collection->last_group = &group->next;
    }
    struct part *part = group && field->selections ? arena_alloc(planner->arena, sizeof *part) : NULL;
    if (part) {
        part->selections = field->selections;
        *group->last_part = part;
        group->last_part = &part->next;
    }
}

static void collect(struct gql_planner *planner, struct collection *collection, const struct gql_selection *selections)
{
    for (const struct gql_selection *each = selections; each && plan_spend(planner, each->at, 1); each = each->next) {
        if (!is_included(planner, each))
            continue;
        if (each->kind == SELECT_FIELD) {
            collect_field(planner, collection, each);
        } else if (each->kind == SELECT_INLINE) {
            collect(planner, collection, each->selections);
        } else if (each->fragment->visit != collection->visit) {
            each->fragment->visit = collection->visit;
            collect(planner, collection, each->fragment->selections);
        }
    }
}

static bool may_descend(struct gql_planner *planner, const struct gql_step *step, struct depth *depth)
{
    static const char *const lists[] = { "fields", "inputFields", "interfaces", "possibleTypes" };
    if (++depth->fields >= GQL_DEPTH_MAX)
        return gql_fail(planner->errors, GQL_OVER_LIMIT, step->at, "fields are nested more than %d deep",
                        GQL_DEPTH_MAX);
    if (span_starts(gql_type_core(step->field->type)->name, "__") &&
        span_in_fold(step->field->name, lists, COUNT_OF(lists)) &&
        ++depth->introspection_lists > INTROSPECTION_LISTS_MAX)
        return gql_fail(planner->errors, GQL_OVER_LIMIT, step->at, "introspection nests more than %d lists of members",
                        INTROSPECTION_LISTS_MAX);
    return true;
}

static struct gql_step *plan_parts(struct gql_planner *planner, const struct part *parts, struct depth depth)
{
    struct collection collection = { .last_group = &collection.groups, .visit = ++planner->visits };
    for (; parts; parts = parts->next)
        collect(planner, &collection, parts->selections);
    for (struct group *group = collection.groups; group && !planner->errors->count; group = group->next) {
        struct gql_step *step = &group->step;
        struct depth below = depth;
        step->next = group->next ? &group->next->step : NULL;
        if (!planner->checking)
            step->fault = values_for_arguments(planner->arena, planner->operation, step->field, group->first->arguments,
                                               &step->arguments);
        if (group->parts && may_descend(planner, step, &below))
            step->steps = plan_parts(planner, group->parts, below);
    }
    return collection.groups ? &collection.groups->step : NULL;
}

struct gql_step *plan_operation(struct gql_planner *planner)
{
    return plan_parts(planner, &(struct part){ planner->operation->selections, NULL }, (struct depth){ 0 });
}
