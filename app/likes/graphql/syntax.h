/* syntax.h - a GraphQL document as a tree, and the parser that makes one.
 *
 * Lists are linked by `next`. Names are spans of the source, so each is also its own location. What is marked "bound"
 * is filled in by validation. */
#ifndef TIDINGS_GRAPHQL_SYNTAX_H
#define TIDINGS_GRAPHQL_SYNTAX_H

#include "app/likes/graphql/lexer.h"
#include "app/likes/graphql/names.h"

enum { GQL_NESTING_MAX = 64 }; /* brackets of any kind */

enum gql_value_kind {
    VALUE_NULL,
    VALUE_BOOLEAN,
    VALUE_INT,
    VALUE_FLOAT,
    VALUE_STRING,
    VALUE_ENUM,
    VALUE_LIST,
    VALUE_OBJECT,
    VALUE_VARIABLE,
};

struct gql_value {
    enum gql_value_kind kind;
    struct span source;
    struct span text;        /* a string's value, a variable's name, or else as it is written */
    struct gql_value *items; /* of a list. An object's fields are not kept, since no argument can take one */
    struct gql_value *next;

    const struct gql_type *place; /* bound: the type that is wanted where a variable stands */
    bool place_has_default;
};

enum gql_type_kind { KIND_UNBOUND, KIND_SCALAR, KIND_OBJECT, KIND_ENUM, KIND_LIST, KIND_NON_NULL };

struct gql_type {
    enum gql_type_kind kind;
    struct span name;
    struct gql_type *of; /* what a list or a non-null wraps */

    /* For a type that the schema defines. */
    struct span description;
    struct gql_member *members;
    struct gql_type *next;
};

struct gql_argument {
    struct span name;
    struct gql_value *value;
    struct gql_argument *next;
};

struct gql_directive {
    const char *at;
    struct span name;
    struct gql_argument *arguments;
    struct gql_directive *next;
};

struct gql_selection {
    enum { SELECT_FIELD, SELECT_SPREAD, SELECT_INLINE } kind;
    const char *at;
    struct span name; /* of the field or the fragment; an inline fragment's type, if it has one */
    struct span key;  /* a field's alias, or else its name */
    struct gql_argument *arguments;
    struct gql_directive *directives;
    struct gql_selection *selections;
    struct gql_selection *next;

    const struct gql_member *field;  /* bound */
    struct gql_definition *fragment; /* bound */
};

struct gql_variable {
    const char *at;
    struct span name;
    struct gql_type *type;
    struct gql_value *fallback;
    struct gql_directive *directives;
    struct gql_variable *next;

    bool used;
    const struct gql_value *value; /* once it is coerced; NULL if it was not given and has no default */
};

enum gql_definition_kind { DEFINE_QUERY, DEFINE_MUTATION, DEFINE_SUBSCRIPTION, DEFINE_FRAGMENT };

struct gql_definition {
    enum gql_definition_kind kind;
    const char *at;
    struct span name;      /* empty for an anonymous operation */
    struct span condition; /* a fragment's type */
    struct gql_variable *variables;
    struct gql_directive *directives;
    struct gql_selection *selections;
    struct gql_definition *next;

    const struct gql_type *type; /* bound: what its selections are of */
    struct names variable_names; /* bound */
    size_t visit;                /* the last walk that entered this fragment; 0 for none */
    bool being_walked;
};

/* NULL after an error. */
struct gql_definition *syntax_document(struct gql_lexer *lexer);

/* The parts that a schema file shares with a query. Each may give NULL once the lexer has failed. */
struct gql_value *syntax_value(struct gql_lexer *lexer, bool constant);
struct gql_type *syntax_type(struct gql_lexer *lexer);
struct gql_directive *syntax_directives(struct gql_lexer *lexer, bool constant);
struct span syntax_description(struct gql_lexer *lexer); /* `data` is NULL if there is none */

/* Zeroed; or NULL, and the lexer stops. */
void *syntax_node(struct gql_lexer *lexer, size_t size);

/* Whether a list goes on: false once its `closing` mark has been taken. */
bool syntax_more(struct gql_lexer *lexer, int closing);

#endif
