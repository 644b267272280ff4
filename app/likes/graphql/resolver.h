/* resolver.h - what the code behind a field is given, and what it gives back. */
#ifndef TIDINGS_GRAPHQL_RESOLVER_H
#define TIDINGS_GRAPHQL_RESOLVER_H

#include "app/likes/graphql/syntax.h"

/* One key of the reply, with its fragments expanded and its repeats merged. An operation's steps are all known before
 * the first is run, so a service can fetch for all of them at once. */
struct gql_step {
    struct span key;
    const char *at;
    const struct gql_member *field;
    const struct gql_argument *arguments; /* with variables and defaults put in */
    const char *fault;                    /* why the arguments cannot be used, or NULL */
    struct gql_step *steps;
    struct gql_step *next;
    void *prepared; /* the service's own */
};

/* NULL if it is absent or null. A list is always a VALUE_LIST, even where one item was written alone. */
const struct gql_value *gql_step_argument(const struct gql_step *step, const char *name);

bool gql_is_true(const struct gql_value *value);

/* Of an argument whose type is Int. */
int64_t gql_int_of(const struct gql_value *value);

struct gql_result {
    enum { RESULT_NULL, RESULT_BOOLEAN, RESULT_INT, RESULT_TEXT, RESULT_OBJECT, RESULT_LIST } kind;
    union {
        int64_t number;
        struct span text;
        const void *object; /* the `parent` of its fields' calls */
        struct {
            const struct gql_result *items;
            size_t count;
        };
    };
};

static inline struct gql_result gql_boolean(bool value)
{
    return (struct gql_result){ .kind = RESULT_BOOLEAN, .number = value };
}

static inline struct gql_result gql_int(int64_t value)
{
    return (struct gql_result){ .kind = RESULT_INT, .number = value };
}

/* For a String, an ID or an enum. Null if its `data` is NULL. */
static inline struct gql_result gql_text(struct span text)
{
    return (struct gql_result){ .kind = text.data ? RESULT_TEXT : RESULT_NULL, .text = text };
}

/* Null for NULL. */
static inline struct gql_result gql_object(const void *object)
{
    return (struct gql_result){ .kind = object ? RESULT_OBJECT : RESULT_NULL, .object = object };
}

/* Makes *out a list, and returns its items for the caller to fill in; NULL for want of memory. */
struct gql_result *gql_list(struct arena *arena, size_t count, struct gql_result *out);

struct gql_call {
    struct arena *arena;
    const struct gql_schema *schema;
    void *context; /* the service's own */
    const struct gql_type *parent_type;
    const void *parent;
    const struct gql_step *step;
    const char *code; /* for the error, if the resolver fails: BAD_USER_INPUT unless it says otherwise */
};

/* *out starts as null. The cause of a failure is shown to the client. */
typedef enum status gql_resolver(struct gql_call *call, struct gql_result *out);

/* A table of these ends with a NULL type. */
struct gql_binding {
    const char *type;
    const char *field; /* NULL for all of the type's fields */
    gql_resolver *resolve;
};

#endif
