#include "jobs/parse/xml_repair.h"

#include "app/core/scan.h"
#include "jobs/parse/html_scan.h"
#include "jobs/parse/xml_escape.h"
#include "jobs/parse/xml_tag.h"

#define CDATA_START "<![CDATA["
#define CDATA_END "]]>"

enum { LOOKAHEAD_PASSES = 8 }; /* all looking ahead together reads the document at most this many times */
enum { SHORTEST_RUN = 32 };

struct open_element {
    struct span name;
    size_t written_at;   /* where its start tag is in the output */
    size_t record;       /* the depth of the record that it is, or is in; 0 for the root */
    size_t namespaces;   /* declarations in force */
    bool known_to_close; /* its end tag has been seen ahead */
};

struct repair {
    struct buf *out;
    struct buf *runs; /* NULL if the text will not outlast the repair */
    const struct xml_outline *outline;
    struct span rest;
    struct open_element open[XML_DEPTH_MAX];
    size_t depth;
    size_t budget;
    bool root_ended;
    /* The next terminators, remembered so that no stretch of text is searched twice. */
    const char *cdata_end;
    const char *comment_end;
};

static bool is_listed(struct text_list list, struct span name)
{
    return span_in_fold(name, list.items, list.count);
}

static struct span local_name(struct span name)
{
    const size_t colon = scan_offset_of_char(name, ':');
    return colon < name.len ? span_skip(name, colon + 1) : name;
}

struct xml_root xml_repair_find_root(struct span text, const struct xml_outline *outline)
{
    struct xml_root first = { .name = span_of(NULL) };
    bool in_page = false; /* where a root's name is only an example, unless a declaration announces it */
    for (struct span rest = text; scan_past(&rest, "<"), rest.len;) {
        const size_t offset = text.len - rest.len - 1;
        if (span_starts(rest, "!--"))
            scan_past(&rest, "-->");
        else if (span_starts(rest, "?xml "))
            in_page = false;
        else if (span_starts_fold(rest, "!doctype html"))
            in_page = true;
        else {
            const struct span name = local_name(xml_tag_take_name(&rest));
            if (!in_page && is_listed(outline->roots, name))
                return (struct xml_root){ name, offset, true };
            in_page = in_page || span_is_fold(name, "html") || span_is_fold(name, "body");
            if (!first.name.len)
                first = (struct xml_root){ name, offset, false };
        }
    }
    return first;
}

/* Stands in for what was dropped, with as many line ends, in a place where they are no element's text. */
static void keep_lines(struct buf *out, struct span dropped)
{
    size_t offset = scan_offset_of_char(dropped, '\n');
    if (offset == dropped.len)
        return;
    buf_add_text(out, "<!--");
    for (; offset < dropped.len; offset += 1 + scan_offset_of_char(span_skip(dropped, offset + 1), '\n'))
        buf_add_char(out, '\n');
    buf_add_text(out, "-->");
}

/* libxml2 is left to turn a carriage return into a line feed. */
static bool may_have_runs(const struct repair *repair, struct span text)
{
    return repair->runs && text.len >= SHORTEST_RUN && scan_offset_of_char(text, '\r') == text.len;
}

static void add_run(struct repair *repair, struct span run)
{
    buf_add(repair->runs, &run, sizeof run);
    buf_add_text(repair->out, "<?r?>");
    keep_lines(repair->out, run);
}

static bool is_in_reference(char c)
{
    return ascii_is_alnum(c) || c == '#';
}

static void copy_text(struct repair *repair, struct span text)
{
    for (struct span rest = may_have_runs(repair, text) ? text : span_of(NULL); rest.len;) {
        const struct span plain = scan_take(&rest, scan_offset_of_char(rest, '&'));
        if (plain.len >= SHORTEST_RUN) {
            xml_escape_add(repair->out, scan_head(text, (size_t)(plain.data - text.data)), false);
            add_run(repair, plain);
            text = rest;
        }
        scan_char(&rest, '&');
        scan_while(&rest, is_in_reference);
        scan_char(&rest, ';');
    }
    xml_escape_add(repair->out, text, false);
}

static void close_down_to(struct repair *repair, size_t depth)
{
    while (repair->depth > depth) {
        buf_add(repair->out, "</", 2);
        buf_add_span(repair->out, repair->open[--repair->depth].name);
        buf_add_char(repair->out, '>');
    }
}

/* The depth of the open field: the child of the innermost record. It is repair->depth if none is open. */
static size_t field_depth(const struct repair *repair)
{
    return repair->depth ? repair->open[repair->depth - 1].record + 1 : 0;
}

/* The element whose end no value or section can run past: the open field, or else the innermost element. */
static struct span enclosing_name(const struct repair *repair)
{
    const size_t field = field_depth(repair);
    if (!repair->depth)
        return span_of(NULL);
    return repair->open[field < repair->depth && field > 1 ? field : repair->depth - 1].name;
}

/* Whether the element's end tag comes before another element of its name starts. */
static bool closes_later(struct repair *repair, struct open_element *element)
{
    struct span ahead = scan_head(repair->rest, repair->budget);
    while (!element->known_to_close && ahead.len && !xml_tag_starts(ahead, "<", element->name)) {
        element->known_to_close = xml_tag_starts(ahead, "</", element->name);
        repair->budget -= scan_take(&ahead, 1 + scan_offset_of_char(span_skip(ahead, 1), '<')).len;
    }
    return element->known_to_close;
}

/* A field or a record starts: supply the end tags that are missing before it. */
static void close_forgotten(struct repair *repair, struct span name, bool is_record)
{
    const size_t field = field_depth(repair);
    if (field < repair->depth && (is_record || is_listed(repair->outline->fields, name)) &&
        !closes_later(repair, &repair->open[field]))
        close_down_to(repair, field);
    if (is_record && field == repair->depth && field > 1 && scan_same_fold(repair->open[field - 1].name, name))
        close_down_to(repair, field - 1);
}

static bool is_void_in_html(struct span name)
{
    static const char *const names[] = { "br", "hr", "img", "wbr" };
    return SPAN_IN(name, names);
}

static size_t write_start_tag(struct buf *out, const struct xml_tag *tag, size_t namespaces)
{
    buf_add_char(out, '<');
    buf_add_span(out, tag->name);
    for (size_t i = 0; i < tag->attribute_count; i++) {
        const struct xml_tag_attribute *attribute = &tag->attributes[i];
        if (span_starts(attribute->name, "xmlns") && ++namespaces > XML_NAMESPACES_MAX)
            continue;
        buf_add_char(out, ' ');
        buf_add_span(out, attribute->name);
        buf_add(out, "=\"", 2);
        xml_escape_add(out, attribute->value, true);
        buf_add_char(out, '"');
    }
    return namespaces;
}

static void start_element(struct repair *repair, const struct xml_tag *tag)
{
    const bool is_record = is_listed(repair->outline->records, tag->name);
    if (repair->root_ended && scan_same_fold(tag->name, repair->open[0].name)) {
        repair->rest.len = 0; /* a second copy of the document */
        return;
    }
    close_forgotten(repair, tag->name, is_record);

    const size_t depth = repair->depth;
    struct open_element element = depth ? repair->open[depth - 1] : (struct open_element){ 0 };
    element = (struct open_element){ tag->name, repair->out->len, is_record ? depth : element.record,
                                     element.namespaces, false };
    element.namespaces = write_start_tag(repair->out, tag, element.namespaces);
    /* An <img> with no attributes is a feed's own element, which holds an address. */
    const bool is_void = is_void_in_html(tag->name) && (tag->attribute_count || !span_is_fold(tag->name, "img"));
    if (depth && (tag->is_empty || is_void || depth == XML_DEPTH_MAX))
        buf_add_char(repair->out, '/');
    else
        repair->open[repair->depth++] = element;
    buf_add_char(repair->out, '>');
}

static void end_element(struct repair *repair, struct span name)
{
    for (size_t depth = repair->depth; depth-- > 0;) {
        if (scan_same_fold(repair->open[depth].name, name)) {
            /* The root stays open, for the items that some programs append after its end. */
            repair->root_ended = repair->root_ended || depth == 0;
            close_down_to(repair, depth ? depth : 1);
            return;
        }
    }
    /* It ends nothing. Unless it is stray HTML, take it for a misspelling of the open field's end tag. */
    const size_t field = field_depth(repair);
    if (field > 1 && field + 1 == repair->depth && html_scan_tag_named(name) == GUMBO_TAG_UNKNOWN &&
        !closes_later(repair, &repair->open[field]))
        close_down_to(repair, field);
}

/* How far ahead `terminator` is; rest.len if it never comes. */
static size_t distance_to(struct span rest, const char *terminator, const char **known)
{
    if (!*known || *known < rest.data)
        *known = rest.data + scan_offset_of(rest, terminator);
    return (size_t)(*known - rest.data);
}

static void copy_cdata(struct repair *repair)
{
    scan_take(&repair->rest, strlen(CDATA_START));
    struct span text = scan_head(repair->rest, distance_to(repair->rest, CDATA_END, &repair->cdata_end));
    size_t terminator = strlen(CDATA_END);

    /* If another section starts first, or none ends, this one's end may have been forgotten. */
    const size_t next_section = scan_offset_of(text, CDATA_START);
    if (next_section < text.len || text.len == repair->rest.len) {
        const struct span parent = enclosing_name(repair);
        for (struct span ahead = scan_head(text, next_section); ahead.len && terminator; scan_take(&ahead, 1)) {
            scan_take(&ahead, scan_offset_of_char(ahead, '<'));
            if (xml_tag_starts(ahead, "</", parent)) {
                text.len = (size_t)(ahead.data - text.data);
                terminator = 0;
            }
        }
    }
    scan_take(&repair->rest, text.len + terminator);
    /* A section wrapped in another: both pairs of marks go. */
    if (next_section == 0 && terminator && span_starts(repair->rest, CDATA_END)) {
        scan_take(&text, strlen(CDATA_START));
        scan_take(&repair->rest, strlen(CDATA_END));
    }
    if (may_have_runs(repair, text))
        add_run(repair, text);
    else
        xml_escape_add_literal(repair->out, text); /* libxml2 reads text several times faster than a section */
}

/* The length of the comment, declaration or instruction that comes next; 0 if it is none. */
static size_t ignorable_length(struct repair *repair)
{
    struct span rest = repair->rest;
    if (span_starts(rest, "<!--")) {
        const size_t len = distance_to(rest, "-->", &repair->comment_end);
        return len < rest.len ? len + strlen("-->") : 0;
    }
    if (!ascii_is_letter(scan_at(rest, 2)))
        return 0;
    scan_take(&rest, 1);
    const size_t len = 1 + span_cut(&rest, "<>").len;
    return scan_at(repair->rest, len) == '>' ? len + 1 : 0;
}

static void copy_markup(struct repair *repair)
{
    const char mark = scan_at(repair->rest, 1);
    size_t len = 0;
    struct xml_tag tag;
    if (mark == '!' && span_starts_fold(repair->rest, CDATA_START)) {
        copy_cdata(repair);
    } else if ((mark == '!' || mark == '?') && (len = ignorable_length(repair)) > 0) {
        keep_lines(repair->out, scan_take(&repair->rest, len));
    } else if (xml_tag_read(repair->rest, enclosing_name(repair), &repair->budget, &tag)) {
        const struct span source = scan_take(&repair->rest, tag.len);
        if (tag.is_end)
            end_element(repair, tag.name);
        else
            start_element(repair, &tag);
        keep_lines(repair->out, source);
    } else {
        xml_escape_add(repair->out, scan_take(&repair->rest, 1), false);
    }
}

static void copy_document(struct buf *out, struct buf *runs, struct span text, const struct xml_outline *outline)
{
    struct repair repair = {
        .out = out, .runs = runs, .outline = outline, .rest = text, .budget = LOOKAHEAD_PASSES * text.len
    };
    copy_markup(&repair);
    while (repair.depth && repair.rest.len && out->status == ST_OK) {
        copy_text(&repair, scan_take(&repair.rest, scan_offset_of_char(repair.rest, '<')));
        if (repair.rest.len)
            copy_markup(&repair);
    }
    /* Half a title or half an address is worse than none. */
    const size_t field = field_depth(&repair);
    if (field > 1 && field < repair.depth) {
        out->len = repair.open[field].written_at;
        repair.depth = field;
    }
    close_down_to(&repair, 0);
}

void xml_repair(struct buf *out, struct buf *runs, struct span text, struct xml_root root,
                const struct xml_outline *outline)
{
    buf_reserve(out, text.len / 2);
    keep_lines(out, scan_take(&text, root.offset));
    if (xml_escape_allowed_prefix(text) == text.len) {
        copy_document(out, runs, text, outline);
        return;
    }
    struct buf allowed = buf_on_heap(text.len);
    xml_escape_add_allowed(&allowed, text);
    copy_document(out, NULL, buf_span(&allowed), outline);
    if (allowed.status != ST_OK)
        out->status = allowed.status;
    buf_free(&allowed);
}
