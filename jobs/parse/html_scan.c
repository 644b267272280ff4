#include "jobs/parse/html_scan.h"

#include "app/core/scan.h"

enum { LONGEST_TAG_NAME = 16 };

GumboTag html_scan_tag_named(struct span name)
{
    /* Gumbo indexes a table by each byte, so it is shown only letters and digits. */
    struct span rest = name;
    scan_while(&rest, ascii_is_alnum);
    return rest.len || name.len > LONGEST_TAG_NAME ? GUMBO_TAG_UNKNOWN : gumbo_tagn_enum(name.data, (unsigned)name.len);
}

static bool is_in_tag_name(char c)
{
    return ascii_is_alnum(c) || c == '-' || c == ':' || c == '_';
}

static bool is_between_attributes(char c)
{
    return ascii_is_space(c) || c == '/';
}

static bool is_in_bare_value(char c)
{
    return !ascii_is_space(c) && c != '>';
}

static bool is_in_attribute_name(char c)
{
    return is_in_bare_value(c) && c != '=' && c != '/';
}

bool html_scan_attribute(struct span *rest, struct html_attribute *out)
{
    scan_while(rest, is_between_attributes);
    if (!rest->len || rest->data[0] == '>')
        return false;
    *out = (struct html_attribute){ .name = scan_while(rest, is_in_attribute_name), .value = span_of(NULL) };
    scan_while(rest, ascii_is_space);
    if (!scan_char(rest, '='))
        return true;
    scan_while(rest, ascii_is_space);
    const char quote = scan_at(*rest, 0);
    if (scan_char(rest, '"') || scan_char(rest, '\'')) {
        out->value = scan_take(rest, scan_offset_of_char(*rest, quote));
        scan_take(rest, 1);
    } else {
        out->value = scan_while(rest, is_in_bare_value);
    }
    return true;
}

struct span html_scan_value(const struct html_token *token, const char *name)
{
    struct html_attribute attribute;
    for (struct span rest = token->attributes; html_scan_attribute(&rest, &attribute);)
        if (span_is_fold(attribute.name, name))
            return span_trim(attribute.value);
    return span_of(NULL);
}

static void skip_to_end_tag(struct span *rest, struct span name)
{
    while (rest->len) {
        scan_take(rest, scan_offset_of(*rest, "</"));
        if (scan_same_fold(scan_head(span_skip(*rest, 2), name.len), name))
            return;
        scan_take(rest, 2);
    }
}

/* *rest starts with "<". A tag that the end of the text cuts short is still a tag: excerpts are cut anywhere. */
static bool take_tag(struct span *rest, struct html_token *out)
{
    struct span after = span_skip(*rest, 1);
    const bool end = scan_char(&after, '/');
    if (!ascii_is_letter(scan_at(after, 0)))
        return false;
    const struct span name = scan_while(&after, is_in_tag_name);
    const bool address = name.data[name.len - 1] == ':'; /* <https://example.org/> */
    if (address || (after.len && after.data[0] != '>' && !is_between_attributes(after.data[0])))
        return false;

    struct span attributes = after;
    for (struct html_attribute attribute; html_scan_attribute(&after, &attribute);)
        continue;
    attributes.len -= after.len;
    scan_char(&after, '>');
    *out = (struct html_token){ end ? HTML_END : HTML_START, html_scan_tag_named(name),
                                scan_take(rest, rest->len - after.len), name, attributes };
    if (!end && (out->tag == GUMBO_TAG_SCRIPT || out->tag == GUMBO_TAG_STYLE) && !span_ends_fold(attributes, "/"))
        skip_to_end_tag(rest, name);
    return true;
}

static bool skip_declaration(struct span *rest)
{
    const char mark = scan_at(*rest, 1);
    const char next = scan_at(*rest, 2);
    if (mark != '!' && mark != '?')
        return false;
    if (span_starts(*rest, "<![CDATA["))
        scan_take(rest, strlen("<![CDATA["));
    else if (span_starts(*rest, "<!--"))
        scan_past(rest, "-->");
    else if (ascii_is_letter(next) || next == '[')
        scan_past(rest, ">");
    else
        return false;
    return true;
}

bool html_scan_token(struct span *rest, struct html_token *out)
{
    while (scan_at(*rest, 0) == '<' && skip_declaration(rest))
        continue;
    if (!rest->len)
        return false;
    if (rest->data[0] != '<' || !take_tag(rest, out)) {
        const size_t len = 1 + scan_offset_of_char(span_skip(*rest, 1), '<');
        *out = (struct html_token){ .kind = HTML_TEXT, .tag = GUMBO_TAG_UNKNOWN, .source = scan_take(rest, len) };
    }
    return true;
}
