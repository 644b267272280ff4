/* A reader that fails gives NULL or false, and leaves the first cause in parser->status. */
#include "app/core/scan.h"
#include "app/core/utf8.h"
#include "jobs/parse/selector_parts.h"
#include "jobs/parse/selector_token.h"

enum { QUOTED_CHARS = 30 };

struct parser {
    struct arena *arena;
    struct span rest;
    size_t parts;
    size_t nesting;
    enum status status;
};

enum argument { TAKES_NOTHING, TAKES_FORMULA, TAKES_SELECTOR };

static const struct pseudo_class {
    const char *name;
    enum test_kind kind;
    enum argument argument;
    bool from_end, of_type;
} pseudo_classes[] = {
    { "nth-child", TEST_POSITION, TAKES_FORMULA, false, false },
    { "nth-last-child", TEST_POSITION, TAKES_FORMULA, true, false },
    { "nth-of-type", TEST_POSITION, TAKES_FORMULA, false, true },
    { "nth-last-of-type", TEST_POSITION, TAKES_FORMULA, true, true },
    { "first-child", TEST_POSITION, TAKES_NOTHING, false, false },
    { "last-child", TEST_POSITION, TAKES_NOTHING, true, false },
    { "first-of-type", TEST_POSITION, TAKES_NOTHING, false, true },
    { "last-of-type", TEST_POSITION, TAKES_NOTHING, true, true },
    { "only-child", TEST_ONLY, TAKES_NOTHING, false, false },
    { "only-of-type", TEST_ONLY, TAKES_NOTHING, false, true },
    { "root", TEST_ROOT, TAKES_NOTHING, false, false },
    { "scope", TEST_SCOPE, TAKES_NOTHING, false, false },
    { "empty", TEST_EMPTY, TAKES_NOTHING, false, false },
    { "link", TEST_LINK, TAKES_NOTHING, false, false },
    { "any-link", TEST_LINK, TAKES_NOTHING, false, false },
    { "is", TEST_IS, TAKES_SELECTOR, false, false },
    { "where", TEST_IS, TAKES_SELECTOR, false, false },
    { "not", TEST_NOT, TAKES_SELECTOR, false, false },
    { "has", TEST_HAS, TAKES_SELECTOR, false, false },
};

#define REFUSE(parser, ...) ((parser)->status = status_fail(ST_INVALID, __VA_ARGS__), false)

static struct selector *read_list(struct parser *parser);

static bool expected(struct parser *parser, const char *what)
{
    const char *found = utf8_line(parser->arena, parser->rest, QUOTED_CHARS);
    return found ? REFUSE(parser, "expected %s at \"%s\"", what, found)
                 : REFUSE(parser, "expected %s at its end", what);
}

static bool skip_space(struct parser *parser)
{
    return scan_while(&parser->rest, ascii_is_space).len > 0;
}

static bool read_comparison(struct parser *parser, struct selector_test *test)
{
    const char first = scan_at(parser->rest, 0);
    const bool has_prefix = first && scan_at(parser->rest, 1) == '=' && first != '=';
    if (has_prefix && first == '!')
        return REFUSE(parser, "!= is not supported: write :not([name=\"value\"])");
    if (has_prefix ? !strchr("~|^$*", first) : first != '=')
        return expected(parser, "\"]\" or an operator such as \"=\"");
    test->comparison = first;
    scan_take(&parser->rest, 1 + has_prefix);
    skip_space(parser);
    const char *value = selector_take_value(parser->arena, &parser->rest);
    if (!value)
        return expected(parser, "a value, with its closing quote,");
    test->value = span_of(value);
    skip_space(parser);
    const char flag = ascii_lower(scan_at(parser->rest, 0));
    test->ignores_case = flag == 'i';
    scan_take(&parser->rest, flag == 'i' || flag == 's');
    skip_space(parser);
    return scan_char(&parser->rest, ']') || expected(parser, "\"]\"");
}

static bool read_attribute(struct parser *parser, struct selector_test *test)
{
    skip_space(parser);
    test->kind = TEST_ATTRIBUTE;
    test->name = selector_take_name(parser->arena, &parser->rest);
    if (!test->name)
        return expected(parser, "an attribute's name");
    skip_space(parser);
    return scan_char(&parser->rest, ']') || read_comparison(parser, test);
}

static bool read_inner(struct parser *parser, struct selector_test *test)
{
    if (++parser->nesting > SELECTOR_NESTING_MAX)
        return REFUSE(parser, "its brackets are nested more than %d deep", SELECTOR_NESTING_MAX);
    test->inner = read_list(parser);
    parser->nesting--;
    return test->inner != NULL;
}

static bool read_formula(struct parser *parser, struct selector_test *test)
{
    skip_space(parser);
    if (!selector_take_formula(&parser->rest, &test->stride, &test->offset))
        return expected(parser, "a position such as 3, odd or 2n+1");
    test->slack = test->stride ? SLACK_NONE : SLACK_DROP;
    skip_space(parser);
    if (test->of_type || !span_starts_fold(parser->rest, "of"))
        return true;
    scan_take(&parser->rest, strlen("of"));
    test->slack = SLACK_NONE;
    return read_inner(parser, test);
}

static bool read_pseudo_class(struct parser *parser, struct selector_test *test)
{
    const bool is_element = scan_char(&parser->rest, ':');
    const char *name = selector_take_name(parser->arena, &parser->rest);
    if (!name)
        return expected(parser, "a name after \":\"");
    if (is_element)
        return REFUSE(parser, "::%s is not supported: select the element itself", name);
    const struct pseudo_class *known = NULL;
    for (size_t i = 0; i < COUNT_OF(pseudo_classes); i++)
        known = span_is_fold(span_of(name), pseudo_classes[i].name) ? &pseudo_classes[i] : known;
    if (!known)
        return REFUSE(parser, ":%s%s is not supported (a \":\" in a class name is written \"\\:\")", name,
                      scan_at(parser->rest, 0) == '(' ? "()" : "");

    *test = (struct selector_test){
        .kind = known->kind, .offset = 1, .from_end = known->from_end, .of_type = known->of_type
    };
    if (known->argument == TAKES_NOTHING)
        return true;
    if (!scan_char(&parser->rest, '('))
        return expected(parser, "\"(\"");
    if (!(known->argument == TAKES_FORMULA ? read_formula(parser, test) : read_inner(parser, test)))
        return false;
    return scan_char(&parser->rest, ')') || expected(parser, "\")\"");
}

static bool read_test(struct parser *parser, struct selector_test *test)
{
    if (++parser->parts > SELECTOR_PARTS_MAX)
        return REFUSE(parser, "it has more than %d parts", SELECTOR_PARTS_MAX);
    if (scan_char(&parser->rest, '['))
        return read_attribute(parser, test);
    if (scan_char(&parser->rest, ':'))
        return read_pseudo_class(parser, test);
    if (scan_char(&parser->rest, '*'))
        return true;
    test->kind = scan_char(&parser->rest, '#') ? TEST_ID : scan_char(&parser->rest, '.') ? TEST_CLASS : TEST_NAME;
    test->name = selector_take_name(parser->arena, &parser->rest);
    test->value = span_of(test->name);
    if (!test->name)
        return expected(parser, test->kind == TEST_NAME ? "an element, a class or an id" : "a name");
    test->slack = test->kind != TEST_NAME && strpbrk(test->name, "0123456789") ? SLACK_NUMBERS : SLACK_NONE;
    return true;
}

static bool read_tests(struct parser *parser, struct selector_step *step)
{
    struct selector_test **place = &step->tests;
    do {
        *place = arena_alloc(parser->arena, sizeof **place);
        if (!*place || !read_test(parser, *place))
            return false;
        place = &(*place)->next;
    } while (parser->rest.len && strchr("#.[:", parser->rest.data[0]));
    return scan_at(parser->rest, 0) != '|' || REFUSE(parser, "namespaces (\"|\") are not supported");
}

static bool read_steps(struct parser *parser, struct selector *selector)
{
    for (;;) {
        const bool has_space = skip_space(parser);
        const char next = scan_at(parser->rest, 0);
        if (selector->first && (!next || next == ',' || next == ')'))
            return true;
        if (span_starts(parser->rest, ">>"))
            return REFUSE(parser, ">> is not supported: shadow trees are made by scripts, which are not run");
        const bool is_explicit = next && strchr(">+~", next);
        if (selector->first && !is_explicit && !has_space)
            return expected(parser, "a space, \">\" or \",\"");
        scan_take(&parser->rest, is_explicit);
        skip_space(parser);

        struct selector_step *step = arena_alloc(parser->arena, sizeof *step);
        if (!step || !read_tests(parser, step))
            return false;
        step->combinator = (char)(is_explicit ? next : selector->first ? ' ' : '\0');
        step->previous = selector->last;
        *(selector->last ? &selector->last->next : &selector->first) = step;
        selector->last = step;
    }
}

static struct selector *read_list(struct parser *parser)
{
    struct selector *list = NULL;
    struct selector **place = &list;
    do {
        *place = arena_alloc(parser->arena, sizeof **place);
        if (!*place || !read_steps(parser, *place))
            return NULL;
        place = &(*place)->next;
    } while (scan_char(&parser->rest, ','));
    return list;
}

/* Chrome lists all of an element's classes when one of them tells it from its siblings. */
static bool is_pinned(struct selector_step *step, bool in_path)
{
    bool has_class = false, has_slack = false;
    for (struct selector_test *test = step->tests; test; test = test->next) {
        if (test->kind == TEST_CLASS && has_class && in_path)
            test->slack = SLACK_DROP;
        has_class |= test->kind == TEST_CLASS;
        has_slack |= test->slack != SLACK_NONE;
    }
    return has_slack;
}

static void number_pins(struct selector *list)
{
    for (const struct selector *selector = list; selector; selector = selector->next) {
        for (struct selector_step *step = selector->last; step; step = step->previous) {
            const bool in_path = step->combinator == '>' || (step->next && step->next->combinator == '>');
            if (list->pins < SELECTOR_PINS_MAX && is_pinned(step, in_path))
                step->pin = UINT32_C(1) << list->pins++;
        }
    }
}

/* What an inspector's other "Copy" items give. */
static bool is_css(struct parser *parser)
{
    const struct span text = parser->rest;
    if (span_starts(text, "/") || span_starts(text, "./") || span_starts(text, "(/") || span_starts(text, "id(") ||
        span_find(text, "[@"))
        return REFUSE(parser, "this is XPath, which is not supported: use the inspector's \"Copy selector\"");
    if (span_starts(text, "document.") && span_find(text, "("))
        return REFUSE(parser, "this is JavaScript, not a selector: use the inspector's \"Copy selector\"");
    if (span_starts(text, "<"))
        return REFUSE(parser, "this is HTML, not a selector: use the inspector's \"Copy selector\"");
    return true;
}

enum status selector_parse(struct arena *arena, const char *text, const struct selector **out)
{
    *out = NULL;
    struct parser parser = { .arena = arena, .rest = span_trim(span_of(text)) };
    if (parser.rest.len > SELECTOR_MAX_BYTES)
        return status_fail(ST_INVALID, "it is longer than %d bytes", SELECTOR_MAX_BYTES);
    if (!utf8_is_valid(parser.rest))
        return status_fail(ST_INVALID, "it is not UTF-8");
    struct selector *list = is_css(&parser) ? read_list(&parser) : NULL;
    if (list && (!parser.rest.len || expected(&parser, "its end"))) {
        number_pins(list);
        *out = list;
    }
    return arena->failed ? arena_status(arena) : parser.status;
}

size_t selector_pins(const struct selector *selector)
{
    return selector->pins;
}
