#include "jobs/parse/html_tree.h"

#include <strings.h>

#include "app/core/scan.h"
#include "app/core/utf8.h"
#include "jobs/parse/html_gumbo.h"
#include "jobs/parse/html_text.h"

enum {
    BYTES_PER_CHAR = 4,
    TEXT_REACH_NODES = 1000,
    TEXT_REACH_BYTES = 32768, /* white space included */
};

/* Where the walk is in a node that it has entered. */
struct position {
    const GumboVector *children;
    unsigned next_child;
    node_id last_element;
};

static bool is_in_name(char c)
{
    return !ascii_is_space(c) && c != '/' && c != '>';
}

/* Gumbo keeps no name for an element that it does not know, such as <picture>. */
static struct span name_of(const GumboElement *element, struct span source)
{
    if (element->tag != GUMBO_TAG_UNKNOWN)
        return span_of(gumbo_normalized_tagname(element->tag));
    while (span_starts(source, "</>")) /* which is no token, and so is counted with the next */
        scan_take(&source, strlen("</>"));
    scan_char(&source, '<');
    const struct span name = scan_while(&source, is_in_name);
    return name.len ? name : span_of("unknown");
}

static struct html_node node_of(const GumboNode *from)
{
    if (from->type != GUMBO_NODE_ELEMENT && from->type != GUMBO_NODE_TEMPLATE)
        return (struct html_node){ .name = span_of(NULL), .source = span_of(from->v.text.text), .tag = GUMBO_TAG_LAST };
    const GumboElement *element = &from->v.element;
    const struct span source = { element->original_tag.length ? element->original_tag.data : "",
                                 element->original_tag.length };
    return (struct html_node){
        .name = name_of(element, source), .source = source, .attributes = &element->attributes, .tag = element->tag
    };
}

enum status html_tree_parse(struct arena *arena, struct span text, struct html_tree *out)
{
    struct html_gumbo parsed = { 0 };
    const enum status st = html_gumbo_parse(arena, text, &parsed);
    if (st != ST_OK)
        return st;
    struct html_node *nodes = arena_alloc_array(arena, parsed.node_bound, sizeof *nodes);
    struct position *positions = arena_alloc_array(arena, parsed.node_bound, sizeof *positions);
    if (!nodes || !positions || !parsed.document)
        return status_fail(ST_NO_MEMORY, "out of memory");

    nodes[0] = (struct html_node){ .name = span_of(NULL), .source = span_of(NULL), .tag = GUMBO_TAG_LAST };
    positions[0].children = &parsed.document->v.document.children;
    node_id count = 1;
    for (node_id open = 0; !nodes[0].end;) {
        struct position *at = &positions[open];
        if (!at->children || at->next_child == at->children->length || count == parsed.node_bound) {
            nodes[open].end = count;
            open = nodes[open].parent;
            continue;
        }
        const GumboNode *child = at->children->data[at->next_child++];
        if (child->type == GUMBO_NODE_COMMENT)
            continue;
        nodes[count] = node_of(child);
        nodes[count].parent = open;
        nodes[count].previous = at->last_element;
        at->last_element = html_is_element(&nodes[count]) ? count : at->last_element;
        positions[count].children = child->type == GUMBO_NODE_ELEMENT ? &child->v.element.children : NULL;
        open = count++;
    }
    *out = (struct html_tree){ nodes, count };
    return ST_OK;
}

bool html_is_unread(const struct html_node *node)
{
    /* clang-format off */
    switch (node->tag) {
    case GUMBO_TAG_AUDIO: case GUMBO_TAG_BUTTON: case GUMBO_TAG_HEAD: case GUMBO_TAG_IFRAME: case GUMBO_TAG_NOEMBED:
    case GUMBO_TAG_NOFRAMES: case GUMBO_TAG_NOSCRIPT: case GUMBO_TAG_RP: case GUMBO_TAG_RT: case GUMBO_TAG_SCRIPT:
    case GUMBO_TAG_SELECT: case GUMBO_TAG_STYLE: case GUMBO_TAG_SVG: case GUMBO_TAG_TEXTAREA: case GUMBO_TAG_TITLE:
    case GUMBO_TAG_VIDEO:
        return true;
    default:
        return false;
    }
    /* clang-format on */
}

const char *html_attribute(const struct html_node *node, const char *name)
{
    for (unsigned i = 0; node->attributes && i < node->attributes->length && i < HTML_ATTRIBUTES_MAX; i++) {
        const GumboAttribute *attribute = node->attributes->data[i];
        if (ascii_lower(attribute->name[0]) == ascii_lower(name[0]) && strcasecmp(attribute->name, name) == 0)
            return attribute->value;
    }
    return NULL;
}

struct span html_value(const struct html_node *node, const char *name)
{
    return span_trim(span_of(html_attribute(node, name)));
}

static void add_collapsed(struct buf *out, struct span text, size_t enough)
{
    for (size_t i = 0; i < text.len && out->len < enough; i++) {
        if (!ascii_is_space(text.data[i]))
            buf_add_char(out, text.data[i]);
        else if (out->len && out->data[out->len - 1] != ' ')
            buf_add_char(out, ' ');
    }
}

/* Two spans side by side are nearly always styled apart, as a kicker and a headline are. */
static bool is_word_break(const struct html_tree *tree, node_id id)
{
    const struct html_node *node = &tree->nodes[id];
    const struct html_node *before = &tree->nodes[node->previous];
    if (html_is_element(node) && !html_text_is_inline(node->tag))
        return true;
    if (!node->previous || before->end != id)
        return false;
    return !html_text_is_inline(before->tag) ||
           (node->tag == GUMBO_TAG_SPAN && tree->nodes[id - 1].source.len > BYTES_PER_CHAR);
}

const char *html_tree_text(struct arena *arena, const struct html_tree *tree, node_id node, size_t max_chars)
{
    const size_t enough = (max_chars + 2) * BYTES_PER_CHAR;
    struct buf words = buf_in(arena);
    size_t reach = TEXT_REACH_BYTES;
    node_id id = node + html_is_element(&tree->nodes[node]);
    for (size_t seen = 0; id < tree->nodes[node].end && seen < TEXT_REACH_NODES && words.len < enough; seen++) {
        const struct html_node *inner = &tree->nodes[id];
        if (is_word_break(tree, id))
            add_collapsed(&words, span_of(" "), enough);
        if (!html_is_element(inner)) {
            const struct span text = scan_head(inner->source, reach);
            add_collapsed(&words, text, enough);
            reach -= text.len;
        }
        id = html_is_unread(inner) ? inner->end : id + 1;
    }
    return words.len ? utf8_line(arena, buf_span(&words), max_chars) : NULL;
}
