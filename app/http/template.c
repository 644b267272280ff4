#include "app/http/template.h"

#include <assert.h>

#include "app/core/url.h"
#include "app/core/utf8.h"
#include "app/http/template_parse.h"

#define PARSED_MEMORY (4 * MIB)

static struct slot slot_of(const char *name, enum slot_type type, struct span value)
{
    return (struct slot){ .name = name, .type = type, .present = value.len > 0, .value = value };
}

struct slot slot_text(const char *name, const char *text)
{
    return slot_of(name, SLOT_TEXT, span_of(text));
}

struct slot slot_text_as_html(const char *name, const char *text)
{
    return slot_of(name, SLOT_TEXT_AS_HTML, span_of(text));
}

/* A browser reads "//host" and "/\host" as another site, and first drops tabs and line ends. */
static bool is_own_path(const char *url)
{
    return url[0] == '/' && url[1] != '/' && !strpbrk(url, "\\\t\r\n");
}

struct slot slot_url(const char *name, const char *url)
{
    return slot_of(name, SLOT_URL, span_of(url && (is_own_path(url) || url_is_web(url)) ? url : NULL));
}

struct slot slot_fragment(const char *name, const char *fragment)
{
    return slot_of(name, SLOT_URL, span_of(fragment && fragment[0] == '#' ? fragment : NULL));
}

struct slot slot_html(const char *name, const struct safe_html *html)
{
    struct slot slot = slot_of(name, SLOT_HTML, html ? buf_span(&html->bytes) : span_of(NULL));
    slot.status = html ? html->status : ST_OK;
    return slot;
}

struct slot slot_flag(const char *name, bool value)
{
    return (struct slot){ .name = name, .type = SLOT_FLAG, .present = value };
}

/* What follows the "&" of the reference that stands for `c`, or NULL if it needs none. */
static const char *reference_for(char c)
{
    switch (c) {
    case '&':
        return "amp;";
    case '<':
        return "lt;";
    case '>':
        return "gt;";
    case '"':
        return "quot;";
    case '\'':
        return "#39;";
    default:
        return NULL;
    }
}

/* `ampersand` starts each reference: "&", or "&amp;" to escape twice. */
static void add_escaped(struct buf *out, struct span text, const char *ampersand)
{
    size_t written = 0;
    for (size_t at = 0; at < text.len;) {
        int32_t rune = (unsigned char)text.data[at];
        const size_t size = rune < 0x80 ? 1 : utf8_decode(span_skip(text, at), &rune);
        const char *reference = reference_for(text.data[at]);
        if (size && !reference && utf8_suits_xml(rune)) {
            at += size;
            continue;
        }
        buf_add(out, text.data + written, at - written);
        if (reference) {
            buf_add_text(out, ampersand);
            buf_add_text(out, reference);
        } else {
            utf8_add(out, UTF8_REPLACEMENT);
        }
        at += size ? size : 1;
        written = at;
    }
    buf_add_span(out, span_skip(text, written));
}

static const struct slot *find_slot(struct slots slots, struct span name)
{
    for (size_t i = 0; i < slots.count; i++)
        if (slots.items[i].name[0] == name.data[0] && span_is(name, slots.items[i].name))
            return &slots.items[i];
    return NULL;
}

static bool fits(enum slot_type type, enum step_kind kind)
{
    switch (kind) {
    case STEP_SLOT_IN_TEXT:
        return type != SLOT_FLAG;
    case STEP_SLOT_IN_ATTRIBUTE:
        return type == SLOT_TEXT || type == SLOT_URL;
    case STEP_SLOT_IN_ADDRESS:
        return type == SLOT_URL;
    default:
        return true;
    }
}

enum status template_fill(struct buf *out, const struct parsed_template *parsed, struct slots slots)
{
    for (size_t next = 0; next < parsed->count;) {
        const struct step *step = &parsed->steps[next++];
        if (step->kind == STEP_LITERAL) {
            buf_add_span(out, step->text);
            continue;
        }
        const struct slot string = span_starts(step->text, "t_")
                                       ? slot_text("", catalogue_find(slots.catalogue, span_skip(step->text, 2)))
                                       : (struct slot){ 0 };
        const struct slot *slot = string.present ? &string : find_slot(slots, step->text);
        if (!slot || !fits(slot->type, step->kind))
            return status_fail(ST_FAILED, "%s: the slot %.*s is %s", parsed->name, SPAN_ARG(step->text),
                               slot ? "of the wrong type for its place" : "missing");
        if (slot->status != ST_OK)
            return slot->status;
        if (step->kind == STEP_IF || step->kind == STEP_UNLESS)
            next = slot->present == (step->kind == STEP_IF) ? next : step->end;
        else if (slot->type == SLOT_HTML)
            buf_add_span(out, slot->value);
        else
            add_escaped(out, slot->value, slot->type == SLOT_TEXT_AS_HTML ? "&amp;" : "&");
    }
    return buf_status(out);
}

enum status template_render(struct buf *out, const struct embedded *file, struct slots slots)
{
    /* Each is parsed on first use, so a CGI process pays only for those of its page. */
    static struct arena arena = { .limit = PARSED_MEMORY };
    static struct parsed_template parsed[TEMPLATE_COUNT];
    assert(file == &templates[file->index]);
    struct parsed_template *entry = &parsed[file->index];
    const enum status st =
        entry->name ? ST_OK : template_parse(&arena, file->name, (struct span){ file->text, file->size }, entry);
    return st == ST_OK ? template_fill(out, entry, slots) : st;
}

struct safe_html safe_html_make(struct arena *arena)
{
    return (struct safe_html){ .bytes = buf_in(arena) };
}

struct safe_html safe_html_in(struct arena *arena, const struct catalogue *catalogue)
{
    return (struct safe_html){ .bytes = buf_in(arena), .catalogue = catalogue };
}

void safe_html_add(struct safe_html *html, const struct embedded *file, struct slots slots)
{
    slots.catalogue = html->catalogue;
    if (html->status == ST_OK)
        html->status = template_render(&html->bytes, file, slots);
}
