#include "app/likes/graphql/schema.h"

#include "app/likes/graphql/introspection.h"
#include "like_files.h"

#define META_TYPE "__Meta"

static struct gql_member *read_members(struct gql_lexer *lexer, int closing, bool typed);

static struct span read_deprecation(struct gql_lexer *lexer)
{
    struct span reason = { NULL, 0 };
    for (const struct gql_directive *each = syntax_directives(lexer, true); each && !lexer->failed; each = each->next)
        if (span_is(each->name, "deprecated"))
            reason = each->arguments ? each->arguments->value->text : span_of("No longer supported");
    return reason;
}

static struct gql_member *read_member_head(struct gql_lexer *lexer, struct span description)
{
    struct gql_member *member = syntax_node(lexer, sizeof *member);
    if (!member)
        return NULL;
    member->description = description;
    member->name = lexer_expect(lexer, TOKEN_NAME).source;
    member->arguments = lexer_accept(lexer, '(') ? read_members(lexer, ')', true) : NULL;
    return member;
}

static struct gql_member *read_members(struct gql_lexer *lexer, int closing, bool typed)
{
    struct gql_member *first = NULL;
    struct gql_member **last = &first;
    while (syntax_more(lexer, closing) && (*last = read_member_head(lexer, syntax_description(lexer)))) {
        if (typed) {
            lexer_expect(lexer, ':');
            (*last)->type = syntax_type(lexer);
            (*last)->fallback = lexer_accept(lexer, '=') ? syntax_value(lexer, true) : NULL;
        }
        (*last)->deprecation = read_deprecation(lexer);
        last = &(*last)->next;
    }
    return first;
}

static void read_directive(struct gql_lexer *lexer, struct span description, struct gql_schema *schema)
{
    lexer_expect(lexer, '@');
    struct gql_member *directive = read_member_head(lexer, description);
    if (!directive || !lexer_accept_word(lexer, "on")) {
        lexer_unexpected(lexer, "\"on\"");
        return;
    }
    struct gql_member **last = &directive->locations;
    while ((*last = read_member_head(lexer, (struct span){ NULL, 0 })) && lexer_accept(lexer, '|'))
        last = &(*last)->next;
    for (last = &schema->directives; *last;)
        last = &(*last)->next;
    *last = directive;
}

static void read_type(struct gql_lexer *lexer, enum gql_type_kind kind, struct span description,
                      struct gql_schema *schema)
{
    struct gql_type **last = &schema->types;
    while (*last)
        last = &(*last)->next;
    struct gql_type type = { .kind = kind, .name = lexer_expect(lexer, TOKEN_NAME).source, .description = description };
    if (kind != KIND_SCALAR) {
        lexer_expect(lexer, '{');
        type.members = read_members(lexer, '}', kind == KIND_OBJECT);
    }
    if (span_is(type.name, META_TYPE))
        schema->meta_fields = type.members;
    else if ((*last = syntax_node(lexer, sizeof type)) != NULL)
        **last = type;
}

static enum status read_file(struct arena *arena, const struct embedded *file, struct gql_schema *schema)
{
    struct gql_errors errors = gql_errors_make(arena, (struct span){ file->text, file->size });
    struct gql_lexer lexer = lexer_start(arena, &errors);
    while (lexer.token.kind != TOKEN_END) {
        const struct span description = syntax_description(&lexer);
        if (lexer_accept_word(&lexer, "type"))
            read_type(&lexer, KIND_OBJECT, description, schema);
        else if (lexer_accept_word(&lexer, "enum"))
            read_type(&lexer, KIND_ENUM, description, schema);
        else if (file == LIKE_FILE_BUILTIN_GRAPHQL && lexer_accept_word(&lexer, "scalar"))
            read_type(&lexer, KIND_SCALAR, description, schema);
        else if (lexer_accept_word(&lexer, "directive"))
            read_directive(&lexer, description, schema);
        else
            lexer_unexpected(&lexer, "a type, an enum or a directive");
    }
    if (errors.count)
        return status_fail(ST_FAILED, "%s: %.*s", file->name, SPAN_ARG(buf_span(&errors.json)));
    return arena_status(arena);
}

static enum status bind_types(const struct gql_schema *schema, struct gql_member *members)
{
    enum status st = ST_OK;
    for (struct gql_member *member = members; member && st == ST_OK; member = member->next) {
        const struct span *unknown = member->type ? gql_schema_bind(schema, &member->type) : NULL;
        st = unknown ? status_fail(ST_FAILED, "the schema has no type %.*s", SPAN_ARG(*unknown))
                     : bind_types(schema, member->arguments);
    }
    return st;
}

static gql_resolver *find_resolver(const struct gql_binding *bindings, struct span type, struct span field)
{
    for (; bindings->type; bindings++)
        if (span_is(type, bindings->type) && (!bindings->field || span_is(field, bindings->field)))
            return bindings->resolve;
    return NULL;
}

static enum status bind_fields(const struct gql_schema *schema, struct span type, struct gql_member *fields,
                               const struct gql_binding *bindings)
{
    for (struct gql_member *field = fields; field; field = field->next) {
        field->resolve = find_resolver(span_starts(type, "__") ? introspection_bindings : bindings, type, field->name);
        if (!field->resolve)
            return status_fail(ST_FAILED, "%.*s.%.*s has no resolver", SPAN_ARG(type), SPAN_ARG(field->name));
    }
    return bind_types(schema, fields);
}

enum status gql_schema_load(struct arena *arena, const struct embedded *file, const struct gql_binding *bindings,
                            struct gql_schema *out)
{
    *out = (struct gql_schema){ 0 };
    enum status st = read_file(arena, file, out);
    if (st == ST_OK)
        st = read_file(arena, LIKE_FILE_BUILTIN_GRAPHQL, out);
    if (st == ST_OK)
        st = bind_types(out, out->directives);
    if (st == ST_OK)
        st = bind_fields(out, span_of(META_TYPE), out->meta_fields, bindings);
    for (const struct gql_type *type = out->types; type && st == ST_OK; type = type->next)
        if (type->kind == KIND_OBJECT)
            st = bind_fields(out, type->name, type->members, bindings);
    out->query = gql_schema_type(out, span_of("Query"));
    out->mutation = gql_schema_type(out, span_of("Mutation"));
    return st == ST_OK && !out->query ? status_fail(ST_FAILED, "%s has no type Query", file->name) : st;
}

struct gql_type *gql_schema_type(const struct gql_schema *schema, struct span name)
{
    struct gql_type *type = schema->types;
    while (type && !span_equal(type->name, name))
        type = type->next;
    return type;
}

const struct gql_member *gql_member_named(const struct gql_member *members, struct span name)
{
    while (members && !span_equal(members->name, name))
        members = members->next;
    return members;
}

const struct gql_member *gql_schema_field(const struct gql_schema *schema, const struct gql_type *type,
                                          struct span name)
{
    const bool is_meta = span_starts(name, "__") && (type == schema->query || span_is(name, "__typename"));
    return gql_member_named(is_meta ? schema->meta_fields : type->members, name);
}

const struct span *gql_schema_bind(const struct gql_schema *schema, struct gql_type **type)
{
    while ((*type)->of)
        type = &(*type)->of;
    struct gql_type *defined = gql_schema_type(schema, (*type)->name);
    if (!defined)
        return &(*type)->name;
    *type = defined;
    return NULL;
}

const struct gql_type *gql_type_core(const struct gql_type *type)
{
    while (type->of)
        type = type->of;
    return type;
}

static void add_type(struct buf *out, const struct gql_type *type)
{
    if (!type->of) {
        buf_add_span(out, type->name);
        return;
    }
    buf_add_text(out, type->kind == KIND_LIST ? "[" : "");
    add_type(out, type->of);
    buf_add_char(out, type->kind == KIND_LIST ? ']' : '!');
}

const char *gql_type_text(struct arena *arena, const struct gql_type *type)
{
    struct buf text = buf_in(arena);
    add_type(&text, type);
    return buf_text(&text) ? text.data : "";
}
