#include "app/http/template_parse.h"

enum { DEEPEST_SECTION = 8 };

/* Where in the markup the text so far has left us. */
struct context {
    enum { IN_TEXT, IN_TAG, IN_ATTRIBUTE } state;
    const char *start; /* of the tag, or of the attribute's value; NULL in text */
    const char *tag;
    bool holds_address;
    bool holds_several; /* each after a comma and a space */
};

struct parser {
    struct arena *arena;
    struct parsed_template *parsed;
    size_t capacity;
    struct span rest;
    struct context context;
    size_t depth;
    struct {
        size_t step;
        const char *start;
    } open[DEEPEST_SECTION];
};

static enum status enter_tag(struct parser *parser)
{
    struct span after = parser->rest;
    if (span_starts(after, "<!--") || span_starts(after, "<![") || span_starts_fold(after, "<style"))
        return status_fail(ST_FAILED, "no comment, CDATA or style element is allowed");
    span_cut(&after, ">");
    if (span_starts_fold(parser->rest, "<script") && !span_starts_fold(after, "</script>"))
        return status_fail(ST_FAILED, "a script element must be empty");
    parser->context = (struct context){ .state = IN_TAG, .start = parser->rest.data, .tag = parser->rest.data };
    return ST_OK;
}

/* At the "=" after an attribute's name. */
static enum status enter_attribute(struct parser *parser)
{
    static const char *const code[] = { "style", "srcdoc" };
    static const char *const addresses[] = { "href", "src", "action", "formaction", "poster", "data", "cite", "url" };
    struct span name = { parser->rest.data, 0 };
    while (ascii_is_alnum(name.data[-1]) || name.data[-1] == '-') /* the tag's "<" stops it at the latest */
        name = (struct span){ name.data - 1, name.len + 1 };
    if (!name.len || !span_starts(parser->rest, "=\""))
        return status_fail(ST_FAILED, "an attribute must be written name=\"value\"");
    if (span_starts_fold(name, "on") || span_in_fold(name, code, COUNT_OF(code)))
        return status_fail(ST_FAILED, "the attribute %.*s is not allowed", SPAN_ARG(name));
    parser->rest = span_skip(parser->rest, 1);
    parser->context.state = IN_ATTRIBUTE;
    parser->context.start = parser->rest.data + 1;
    parser->context.holds_several = span_is_fold(name, "srcset");
    parser->context.holds_address = parser->context.holds_several || span_in_fold(name, addresses, COUNT_OF(addresses));
    return ST_OK;
}

static enum status add_step(struct parser *parser, enum step_kind kind, struct span text)
{
    struct parsed_template *parsed = parser->parsed;
    parsed->steps =
        arena_grow_array(parser->arena, parsed->steps, parsed->count, &parser->capacity, sizeof *parsed->steps);
    if (!parsed->steps)
        return status_fail(ST_NO_MEMORY, "out of memory");
    parsed->steps[parsed->count++] = (struct step){ .kind = kind, .text = text };
    return ST_OK;
}

static enum status read_literal(struct parser *parser)
{
    const struct span start = parser->rest;
    struct context *context = &parser->context;
    while (parser->rest.len && !span_starts(parser->rest, "{{")) {
        const char c = parser->rest.data[0];
        enum status st = ST_OK;
        if (context->state == IN_TEXT && c == '<')
            st = enter_tag(parser);
        else if (context->state == IN_TAG && c == '=')
            st = enter_attribute(parser);
        else if (context->state == IN_TAG && c == '>')
            *context = (struct context){ .state = IN_TEXT };
        else if (context->state == IN_ATTRIBUTE && c == '"')
            *context = (struct context){ .state = IN_TAG, .start = context->tag, .tag = context->tag };
        if (st != ST_OK)
            return st;
        parser->rest = span_skip(parser->rest, 1);
    }
    return add_step(parser, STEP_LITERAL, (struct span){ start.data, start.len - parser->rest.len });
}

static enum status add_slot(struct parser *parser, struct span name)
{
    const struct context *context = &parser->context;
    if (context->state == IN_TEXT)
        return add_step(parser, STEP_SLOT_IN_TEXT, name);
    if (context->state == IN_TAG)
        return status_fail(ST_FAILED, "a slot must be in text or in a quoted attribute");
    const bool starts_another = context->holds_several && memcmp(parser->rest.data - 2, ", ", 2) == 0;
    if (context->holds_address && context->start != parser->rest.data && !starts_another)
        return status_fail(ST_FAILED, "a slot in an address must come first");
    return add_step(parser, context->holds_address ? STEP_SLOT_IN_ADDRESS : STEP_SLOT_IN_ATTRIBUTE, name);
}

static enum status open_section(struct parser *parser, enum step_kind kind, struct span name)
{
    if (parser->depth == DEEPEST_SECTION)
        return status_fail(ST_FAILED, "sections are more than %d deep", DEEPEST_SECTION);
    parser->open[parser->depth].step = parser->parsed->count;
    parser->open[parser->depth++].start = parser->context.start;
    return add_step(parser, kind, name);
}

static enum status close_section(struct parser *parser, struct span name)
{
    struct step *opening = parser->depth ? &parser->parsed->steps[parser->open[--parser->depth].step] : NULL;
    if (!opening || !span_equal(opening->text, name))
        return status_fail(ST_FAILED, "%.*s is not the open section", SPAN_ARG(name));
    if (parser->open[parser->depth].start != parser->context.start)
        return status_fail(ST_FAILED, "a section must end where it began");
    opening->end = parser->parsed->count;
    return ST_OK;
}

static enum status read_braces(struct parser *parser)
{
    const struct span inside = span_skip(parser->rest, 2);
    const char mark = inside.data[0];
    const struct span after_mark = span_skip(inside, mark == '#' || mark == '^' || mark == '/' ? 1 : 0);
    struct span name = { after_mark.data, 0 };
    while (name.len < after_mark.len && (ascii_is_alnum(name.data[name.len]) || name.data[name.len] == '_'))
        name.len++;
    if (!name.len || !span_starts(span_skip(after_mark, name.len), "}}"))
        return status_fail(ST_FAILED, "{{ must be followed by a name and }}");

    const enum status st = mark == '#'   ? open_section(parser, STEP_IF, name)
                           : mark == '^' ? open_section(parser, STEP_UNLESS, name)
                           : mark == '/' ? close_section(parser, name)
                                         : add_slot(parser, name);
    parser->rest = span_skip(after_mark, name.len + 2);
    return st;
}

static int line_at(struct span text, size_t offset)
{
    int line = 1;
    for (size_t i = 0; i < offset; i++)
        line += text.data[i] == '\n';
    return line;
}

enum status template_parse(struct arena *arena, const char *name, struct span text, struct parsed_template *out)
{
    struct parsed_template parsed = { .name = name };
    struct parser parser = { .arena = arena, .parsed = &parsed, .rest = text };
    enum status st = ST_OK;
    while (st == ST_OK && parser.rest.len)
        st = span_starts(parser.rest, "{{") ? read_braces(&parser) : read_literal(&parser);
    if (st == ST_OK && (parser.depth || parser.context.state != IN_TEXT))
        st = status_fail(ST_FAILED, "a section or a tag is left open");
    if (st != ST_OK)
        return status_wrap(st, "%s line %d", name, line_at(text, text.len - parser.rest.len));
    *out = parsed;
    return ST_OK;
}
