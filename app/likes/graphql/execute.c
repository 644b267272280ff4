/* The reply is written as it is resolved. A null that spreads upwards takes back what its parent had written. */
#include "app/core/json.h"
#include "app/likes/graphql/graphql.h"

#define INTERNAL_ERROR "INTERNAL_SERVER_ERROR"

struct execution {
    struct gql_operation *operation;
    void *context;
    struct buf *out;
    size_t cost;
    bool stopped;
};

/* Where a value goes. */
struct slot {
    const struct gql_step *step;
    struct gql_path path;
};

static bool fail_at(struct execution *run, const struct slot *slot, const char *code, const char *message)
{
    gql_fail_field(&run->operation->errors, code, slot->step->at, &slot->path, message);
    return false;
}

static bool may_go_on(struct execution *run, const struct slot *slot)
{
    if (!run->stopped && (++run->cost > GQL_COST_MAX || run->out->len > GQL_REPLY_MAX)) {
        gql_fail(&run->operation->errors, GQL_OVER_LIMIT, slot->step->at,
                 "the reply would have more than %d values, or be longer than %zu MB", GQL_COST_MAX,
                 GQL_REPLY_MAX / MIB);
        run->stopped = true;
    }
    return !run->stopped && !run->operation->arena->failed;
}

static bool add_value(struct execution *run, const struct slot *slot, const struct gql_type *type,
                      const struct gql_result *result);

static bool add_field(struct execution *run, const struct slot *slot, const struct gql_type *parent_type,
                      const void *parent)
{
    const struct gql_step *step = slot->step;
    const struct gql_operation *operation = run->operation;
    struct gql_call call = {
        operation->arena, operation->schema, run->context, parent_type, parent, step, GQL_BAD_INPUT
    };
    struct gql_result result = { .kind = RESULT_NULL };
    const enum status st =
        step->fault ? status_fail(ST_INVALID, "%s", step->fault) : step->field->resolve(&call, &result);
    if (st != ST_OK)
        fail_at(run, slot, call.code, status_cause(st));
    buf_add_char(run->out, '"');
    buf_add_span(run->out, step->key);
    buf_add_text(run->out, "\":");
    return add_value(run, slot, step->field->type, st == ST_OK ? &result : NULL);
}

static bool add_object(struct execution *run, const struct gql_path *path, const struct gql_step *steps,
                       const struct gql_type *type, const void *object)
{
    buf_add_char(run->out, '{');
    for (const struct gql_step *step = steps; step; step = step->next) {
        const struct slot slot = { step, { .parent = path, .key = step->key } };
        if (step != steps)
            buf_add_char(run->out, ',');
        if (!may_go_on(run, &slot) || !add_field(run, &slot, type, object))
            return false;
    }
    buf_add_char(run->out, '}');
    return true;
}

static bool add_list(struct execution *run, const struct slot *slot, const struct gql_type *item_type,
                     const struct gql_result *list)
{
    buf_add_char(run->out, '[');
    for (size_t i = 0; i < list->count; i++) {
        const struct slot item = { slot->step, { .parent = &slot->path, .index = i } };
        if (i)
            buf_add_char(run->out, ',');
        if (!may_go_on(run, &item) || !add_value(run, &item, item_type, &list->items[i]))
            return false;
    }
    buf_add_char(run->out, ']');
    return true;
}

/* False if it is null for an error, which has been reported. `type` is not a non-null. */
static bool add_present(struct execution *run, const struct slot *slot, const struct gql_type *type,
                        const struct gql_result *result)
{
    if ((type->kind == KIND_LIST) != (result->kind == RESULT_LIST) ||
        (type->kind == KIND_OBJECT) != (result->kind == RESULT_OBJECT) ||
        (result->kind == RESULT_INT && (result->number < INT32_MIN || result->number > INT32_MAX)))
        return fail_at(run, slot, INTERNAL_ERROR, "the value is not of the field's type");
    if (result->kind == RESULT_LIST)
        return add_list(run, slot, type->of, result);
    if (result->kind == RESULT_OBJECT)
        return add_object(run, &slot->path, slot->step->steps, type, result->object);
    if (result->kind == RESULT_TEXT)
        json_add_span(run->out, result->text);
    else if (result->kind == RESULT_INT)
        buf_add_int(run->out, result->number);
    else
        buf_add_text(run->out, result->number ? "true" : "false");
    return true;
}

/* `result` is NULL if its resolver failed. False if it leaves a null that its parent must take on. */
static bool add_value(struct execution *run, const struct slot *slot, const struct gql_type *type,
                      const struct gql_result *result)
{
    const bool required = type->kind == KIND_NON_NULL;
    const size_t start = run->out->len;
    if (result && result->kind != RESULT_NULL && add_present(run, slot, required ? type->of : type, result))
        return true;
    if (result && result->kind == RESULT_NULL && required)
        fail_at(run, slot, INTERNAL_ERROR, "a value that is never null is missing");
    run->out->len = start;
    buf_add_text(run->out, "null");
    return !required && !run->stopped;
}

void gql_execute(struct gql_operation *operation, void *context, struct buf *out)
{
    struct execution run = { .operation = operation, .context = context, .out = out };
    buf_add_text(out, "{\"data\":");
    const size_t start = out->len;
    if (!add_object(&run, NULL, operation->steps, operation->root, NULL)) {
        out->len = start;
        buf_add_text(out, "null");
    }
    if (operation->errors.count) {
        buf_add_char(out, ',');
        gql_errors_add(out, &operation->errors);
    }
    buf_add_char(out, '}');
}
