#include "app/likes/graphql/syntax.h"

void *syntax_node(struct gql_lexer *lexer, size_t size)
{
    void *node = lexer->failed ? NULL : arena_alloc(lexer->arena, size);
    if (!node)
        lexer_stop(lexer);
    return node;
}

bool syntax_more(struct gql_lexer *lexer, int closing)
{
    return !lexer->failed && !lexer_accept(lexer, closing);
}

/* Takes an opening bracket. The caller lowers `nesting` again at the closing one. */
static void nest(struct gql_lexer *lexer, int opening)
{
    const char *at = lexer_expect(lexer, opening).source.data;
    if (++lexer->nesting > GQL_NESTING_MAX && !lexer->failed) {
        gql_fail(lexer->errors, GQL_OVER_LIMIT, at, "brackets are nested more than %d deep", GQL_NESTING_MAX);
        lexer_stop(lexer);
    }
}

static struct span take_name(struct gql_lexer *lexer)
{
    return lexer_expect(lexer, TOKEN_NAME).source;
}

struct span syntax_description(struct gql_lexer *lexer)
{
    return lexer->token.kind == TOKEN_STRING ? lexer_take(lexer).text : (struct span){ NULL, 0 };
}

static struct gql_value *read_items(struct gql_lexer *lexer, bool constant)
{
    struct gql_value *first = NULL;
    nest(lexer, '[');
    for (struct gql_value **last = &first; syntax_more(lexer, ']') && (*last = syntax_value(lexer, constant));)
        last = &(*last)->next;
    lexer->nesting--;
    return first;
}

static void pass_object(struct gql_lexer *lexer, bool constant)
{
    nest(lexer, '{');
    while (syntax_more(lexer, '}')) {
        take_name(lexer);
        lexer_expect(lexer, ':');
        syntax_value(lexer, constant);
    }
    lexer->nesting--;
}

static void read_simple_value(struct gql_lexer *lexer, struct gql_value *value)
{
    const int kind = lexer->token.kind;
    value->text = kind == TOKEN_STRING ? lexer->token.text : lexer->token.source;
    if (kind == TOKEN_STRING)
        value->kind = VALUE_STRING;
    else if (kind == TOKEN_INT || kind == TOKEN_FLOAT)
        value->kind = kind == TOKEN_INT ? VALUE_INT : VALUE_FLOAT;
    else if (kind != TOKEN_NAME)
        lexer_unexpected(lexer, kind == '$' ? "a constant" : "a value");
    else if (span_is(value->text, "true") || span_is(value->text, "false"))
        value->kind = VALUE_BOOLEAN;
    else
        value->kind = span_is(value->text, "null") ? VALUE_NULL : VALUE_ENUM;
    lexer_take(lexer);
}

struct gql_value *syntax_value(struct gql_lexer *lexer, bool constant)
{
    struct gql_value *value = syntax_node(lexer, sizeof *value);
    if (!value)
        return NULL;
    const char *start = lexer->token.source.data;
    if (lexer->token.kind == '[') {
        value->kind = VALUE_LIST;
        value->items = read_items(lexer, constant);
    } else if (lexer->token.kind == '{') {
        value->kind = VALUE_OBJECT;
        pass_object(lexer, constant);
    } else if (!constant && lexer_accept(lexer, '$')) {
        value->kind = VALUE_VARIABLE;
        value->text = take_name(lexer);
    } else {
        read_simple_value(lexer, value);
    }
    value->source = (struct span){ start, lexer->failed ? 0 : (size_t)(lexer->taken_end - start) };
    return value;
}

static struct gql_type *make_type(struct gql_lexer *lexer, struct gql_type content)
{
    struct gql_type *type = syntax_node(lexer, sizeof *type);
    if (type)
        *type = content;
    return type;
}

struct gql_type *syntax_type(struct gql_lexer *lexer)
{
    struct gql_type *type = NULL;
    if (lexer->token.kind == '[') {
        nest(lexer, '[');
        type = make_type(lexer, (struct gql_type){ .kind = KIND_LIST, .of = syntax_type(lexer) });
        lexer_expect(lexer, ']');
        lexer->nesting--;
    } else {
        type = make_type(lexer, (struct gql_type){ .kind = KIND_UNBOUND, .name = take_name(lexer) });
    }
    return lexer_accept(lexer, '!') ? make_type(lexer, (struct gql_type){ .kind = KIND_NON_NULL, .of = type }) : type;
}

static struct gql_argument *read_arguments(struct gql_lexer *lexer, bool constant)
{
    struct gql_argument *first = NULL;
    struct gql_argument **last = &first;
    for (bool more = lexer_accept(lexer, '('); more && (*last = syntax_node(lexer, sizeof **last));) {
        (*last)->name = take_name(lexer);
        lexer_expect(lexer, ':');
        (*last)->value = syntax_value(lexer, constant);
        last = &(*last)->next;
        more = syntax_more(lexer, ')');
    }
    return first;
}

struct gql_directive *syntax_directives(struct gql_lexer *lexer, bool constant)
{
    struct gql_directive *first = NULL;
    struct gql_directive **last = &first;
    for (; lexer->token.kind == '@' && (*last = syntax_node(lexer, sizeof **last)); last = &(*last)->next) {
        (*last)->at = lexer_take(lexer).source.data;
        (*last)->name = take_name(lexer);
        (*last)->arguments = read_arguments(lexer, constant);
    }
    return first;
}

static struct gql_selection *read_selections(struct gql_lexer *lexer);

static void read_selection(struct gql_lexer *lexer, struct gql_selection *selection)
{
    selection->at = lexer->token.source.data;
    if (!lexer_accept(lexer, TOKEN_SPREAD)) {
        selection->kind = SELECT_FIELD;
        selection->key = take_name(lexer);
        selection->name = lexer_accept(lexer, ':') ? take_name(lexer) : selection->key;
        selection->arguments = read_arguments(lexer, false);
    } else if (lexer->token.kind == TOKEN_NAME) {
        selection->kind = lexer_accept_word(lexer, "on") ? SELECT_INLINE : SELECT_SPREAD;
        selection->name = take_name(lexer);
    } else {
        selection->kind = SELECT_INLINE;
    }
    selection->directives = syntax_directives(lexer, false);
    if (selection->kind == SELECT_INLINE || (selection->kind == SELECT_FIELD && lexer->token.kind == '{'))
        selection->selections = read_selections(lexer);
}

static struct gql_selection *read_selections(struct gql_lexer *lexer)
{
    struct gql_selection *first = NULL;
    struct gql_selection **last = &first;
    nest(lexer, '{');
    for (bool more = true; more && (*last = syntax_node(lexer, sizeof **last)); last = &(*last)->next) {
        read_selection(lexer, *last);
        more = syntax_more(lexer, '}');
    }
    lexer->nesting--;
    return first;
}

static struct gql_variable *read_variables(struct gql_lexer *lexer)
{
    struct gql_variable *first = NULL;
    struct gql_variable **last = &first;
    for (bool more = lexer_accept(lexer, '('); more && (*last = syntax_node(lexer, sizeof **last));) {
        struct gql_variable *variable = *last;
        syntax_description(lexer);
        variable->at = lexer_expect(lexer, '$').source.data;
        variable->name = take_name(lexer);
        lexer_expect(lexer, ':');
        variable->type = syntax_type(lexer);
        variable->fallback = lexer_accept(lexer, '=') ? syntax_value(lexer, true) : NULL;
        variable->directives = syntax_directives(lexer, true);
        last = &variable->next;
        more = syntax_more(lexer, ')');
    }
    return first;
}

static void read_fragment_head(struct gql_lexer *lexer, struct gql_definition *fragment)
{
    if (span_is(lexer->token.source, "on"))
        lexer_unexpected(lexer, "the fragment's name");
    fragment->name = take_name(lexer);
    if (!lexer_accept_word(lexer, "on"))
        lexer_unexpected(lexer, "\"on\"");
    fragment->condition = take_name(lexer);
}

static void read_head(struct gql_lexer *lexer, struct gql_definition *definition)
{
    static const char *const words[] = { "query", "mutation", "subscription", "fragment" }; /* by kind */
    syntax_description(lexer);
    size_t kind = 0;
    while (kind < COUNT_OF(words) && !lexer_accept_word(lexer, words[kind]))
        kind++;
    if (kind == COUNT_OF(words)) {
        lexer_unexpected(lexer, "a query, a mutation or a fragment");
        return;
    }
    definition->kind = (enum gql_definition_kind)kind;
    if (definition->kind == DEFINE_FRAGMENT) {
        read_fragment_head(lexer, definition);
    } else {
        definition->name = lexer->token.kind == TOKEN_NAME ? take_name(lexer) : span_of(NULL);
        definition->variables = read_variables(lexer);
    }
    definition->directives = syntax_directives(lexer, false);
}

struct gql_definition *syntax_document(struct gql_lexer *lexer)
{
    struct gql_definition *first = NULL;
    struct gql_definition **last = &first;
    for (bool more = true; more && (*last = syntax_node(lexer, sizeof **last)); last = &(*last)->next) {
        **last = (struct gql_definition){ .kind = DEFINE_QUERY, .at = lexer->token.source.data, .name = span_of(NULL) };
        if (lexer->token.kind != '{')
            read_head(lexer, *last);
        (*last)->selections = read_selections(lexer);
        more = lexer->token.kind != TOKEN_END;
    }
    return lexer->failed ? NULL : first;
}
