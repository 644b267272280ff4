/* Works on sets of nodes, one flag for each: a test narrows a set, and a combinator moves it along the tree in one
 * pass. So nothing backtracks, and the only recursion follows the selector's brackets. */
#include "app/core/scan.h"
#include "jobs/parse/selector_parts.h"

enum { ELEMENT_NAMES_MAX = 64 }; /* among one parent's children, for :nth-of-type(); further names never match it */

struct matcher {
    const struct html_node *nodes;
    node_id count;
    struct selector_options options;
    struct arena arena;
    uint32_t *positions, *totals; /* of each node among its siblings, for the test in hand */
};

static bool *match_list(struct matcher *matcher, const struct selector *list, bool is_relative);

static bool is_same(struct span a, struct span b, bool ignores_case)
{
    return ignores_case ? scan_same_fold(a, b) : span_equal(a, b);
}

/* "post-812" and "post-90". */
static bool is_same_but_numbers(struct span a, struct span b)
{
    while (a.len && b.len) {
        if (ascii_is_digit(a.data[0]) && ascii_is_digit(b.data[0])) {
            scan_while(&a, ascii_is_digit);
            scan_while(&b, ascii_is_digit);
        } else if (!span_equal(scan_take(&a, 1), scan_take(&b, 1))) {
            return false;
        }
    }
    return !a.len && !b.len;
}

static bool has_word(struct span list, const struct selector_test *test, bool any_numbers)
{
    while (list.len && test->value.len) {
        const struct span word = span_cut(&list, " \t\n\f\r");
        if (any_numbers ? is_same_but_numbers(word, test->value) : is_same(word, test->value, test->ignores_case))
            return true;
    }
    return false;
}

static bool passes_comparison(const char *attribute, const struct selector_test *test)
{
    const struct span value = span_of(attribute);
    const struct span wanted = test->value;
    const bool starts = is_same(scan_head(value, wanted.len), wanted, test->ignores_case);
    switch (test->comparison) {
    case '=':
        return starts && value.len == wanted.len;
    case '|':
        return starts && (value.len == wanted.len || value.data[wanted.len] == '-');
    case '~':
        return has_word(value, test, false);
    case '^':
        return wanted.len && starts;
    case '$':
        return wanted.len && wanted.len <= value.len &&
               is_same(span_skip(value, value.len - wanted.len), wanted, test->ignores_case);
    case '*':
        return wanted.len && (test->ignores_case ? strcasestr(attribute, wanted.data) : strstr(attribute, wanted.data));
    default:
        return true;
    }
}

static bool is_at_position(const struct matcher *matcher, node_id id, const struct selector_test *test)
{
    const int64_t position = matcher->positions[id];
    const int64_t past = (test->from_end ? matcher->totals[id] + 1 - position : position) - test->offset;
    return position && (test->stride ? past % test->stride == 0 && past / test->stride >= 0 : past == 0);
}

static bool is_scope(const struct matcher *matcher, node_id id)
{
    return matcher->options.scope ? matcher->options.scope[id] : id && !matcher->nodes[id].parent;
}

static bool passes(const struct matcher *matcher, node_id id, const struct selector_test *test, bool is_freed,
                   const bool *inner)
{
    const struct html_node *node = &matcher->nodes[id];
    const bool any_numbers = is_freed && test->slack == SLACK_NUMBERS;
    switch (test->kind) {
    case TEST_NAME:
        return !test->name || scan_same_fold(node->name, test->value);
    case TEST_ID:
        return (any_numbers ? is_same_but_numbers : span_equal)(span_of(html_attribute(node, "id")), test->value);
    case TEST_CLASS:
        return has_word(span_of(html_attribute(node, "class")), test, any_numbers);
    case TEST_ATTRIBUTE: {
        const char *attribute = html_attribute(node, test->name);
        return attribute && passes_comparison(attribute, test);
    }
    case TEST_POSITION:
        return is_at_position(matcher, id, test);
    case TEST_ONLY:
        return matcher->totals[id] == 1;
    case TEST_ROOT:
        return !node->parent;
    case TEST_SCOPE:
        return is_scope(matcher, id);
    case TEST_EMPTY:
        return node->end == id + 1;
    case TEST_LINK:
        return (node->tag == GUMBO_TAG_A || node->tag == GUMBO_TAG_AREA) && html_attribute(node, "href");
    default:
        return inner && inner[id] == (test->kind != TEST_NOT);
    }
}

struct tally {
    struct span names[ELEMENT_NAMES_MAX];
    uint32_t counts[ELEMENT_NAMES_MAX];
    size_t used;
};

/* NULL if there is no room for another name. */
static uint32_t *count_of(struct tally *tally, struct span name)
{
    for (size_t i = 0; i < tally->used; i++)
        if (scan_same_fold(tally->names[i], name))
            return &tally->counts[i];
    if (tally->used == ELEMENT_NAMES_MAX)
        return NULL;
    tally->names[tally->used] = name;
    tally->counts[tally->used] = 0;
    return &tally->counts[tally->used++];
}

static void number_children(struct matcher *matcher, node_id parent, bool of_type, const bool *among)
{
    const struct html_node *nodes = matcher->nodes;
    struct tally tally;
    tally.used = 0;
    for (int pass = 0; pass < 2; pass++) {
        for (node_id id = parent + 1; id < nodes[parent].end; id = nodes[id].end) {
            const bool counts = html_is_element(&nodes[id]) && (!among || among[id]);
            uint32_t *count = counts ? count_of(&tally, of_type ? nodes[id].name : span_of(NULL)) : NULL;
            if (pass == 0)
                matcher->positions[id] = count ? ++*count : 0;
            else
                matcher->totals[id] = count ? *count : 0;
        }
    }
}

static void narrow(struct matcher *matcher, const struct selector_step *step, bool *set)
{
    const bool is_freed = (step->pin & matcher->options.freed) != 0;
    for (node_id id = 0; id < matcher->count; id++)
        set[id] = set[id] && html_is_element(&matcher->nodes[id]);
    for (const struct selector_test *test = step->tests; test; test = test->next) {
        if (is_freed && test->slack == SLACK_DROP)
            continue;
        const bool *inner = test->inner ? match_list(matcher, test->inner, test->kind == TEST_HAS) : NULL;
        for (node_id id = 0; (test->kind == TEST_POSITION || test->kind == TEST_ONLY) && id < matcher->count; id++)
            number_children(matcher, id, test->of_type, inner);
        for (node_id id = 1; id < matcher->count; id++)
            set[id] = set[id] && passes(matcher, id, test, is_freed, inner);
    }
}

/* The node that a combinator leads back to, in one move; 0 if there is none. Its number is lower. */
static node_id neighbour(const struct matcher *matcher, node_id id, char combinator)
{
    return combinator == '+' || combinator == '~' ? matcher->nodes[id].previous : matcher->nodes[id].parent;
}

static bool is_repeated(char combinator)
{
    return combinator != '>' && combinator != '+';
}

/* From the nodes on a combinator's left to those on its right. */
static void move_forward(const struct matcher *matcher, char combinator, bool *set)
{
    for (node_id id = 1; is_repeated(combinator) && id < matcher->count; id++)
        set[id] |= set[neighbour(matcher, id, combinator)];
    for (node_id id = matcher->count - 1; id > 0; id--)
        set[id] = set[neighbour(matcher, id, combinator)];
}

static void move_back(const struct matcher *matcher, char combinator, bool *set)
{
    for (node_id id = matcher->count - 1; is_repeated(combinator) && id > 0; id--)
        set[neighbour(matcher, id, combinator)] |= set[id];
    for (node_id id = 1; id < matcher->count; id++) {
        set[neighbour(matcher, id, combinator)] |= set[id];
        set[id] = false;
    }
    set[0] = false;
}

/* A relative selector, that of :has(), is read from its end and gives the nodes that it starts from. */
static void match_one(struct matcher *matcher, const struct selector *selector, bool is_relative, bool *set)
{
    for (node_id id = 0; id < matcher->count; id++)
        set[id] = is_relative || !selector->first->combinator || is_scope(matcher, id);
    for (const struct selector_step *step = selector->last; is_relative && step; step = step->previous) {
        narrow(matcher, step, set);
        move_back(matcher, step->combinator, set);
    }
    for (const struct selector_step *step = selector->first; !is_relative && step; step = step->next) {
        if (step->combinator)
            move_forward(matcher, step->combinator, set);
        narrow(matcher, step, set);
    }
}

/* NULL only for memory. */
static bool *match_list(struct matcher *matcher, const struct selector *list, bool is_relative)
{
    bool *any = arena_alloc_array(&matcher->arena, matcher->count, sizeof *any);
    bool *set = list->next ? arena_alloc_array(&matcher->arena, matcher->count, sizeof *set) : any;
    for (; any && set && list; list = list->next) {
        match_one(matcher, list, is_relative, set);
        for (node_id id = 0; set != any && id < matcher->count; id++)
            any[id] |= set[id];
    }
    return any;
}

enum status selector_match(const struct selector *selector, const struct html_tree *tree,
                           struct selector_options options, bool *matches)
{
    struct matcher matcher = {
        .nodes = tree->nodes, .count = tree->count, .options = options, .arena = arena_make(SIZE_MAX)
    };
    matcher.positions = arena_alloc_array(&matcher.arena, tree->count, sizeof *matcher.positions);
    matcher.totals = arena_alloc_array(&matcher.arena, tree->count, sizeof *matcher.totals);
    const bool *set = matcher.positions && matcher.totals ? match_list(&matcher, selector, false) : NULL;
    if (set)
        memcpy(matches, set, tree->count * sizeof *set);
    const enum status st = arena_status(&matcher.arena);
    arena_free(&matcher.arena);
    return st;
}
