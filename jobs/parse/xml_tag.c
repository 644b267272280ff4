#include "jobs/parse/xml_tag.h"

#include "app/core/scan.h"

enum { MOST_BARE_NAMES = 3 }; /* such as HTML's "allowfullscreen", between two attributes that have values */

static bool is_name_start(char c)
{
    return ascii_is_letter(c) || c == '_';
}

static bool is_in_name(char c)
{
    return ascii_is_alnum(c) || c == '_' || c == '-' || c == '.';
}

struct span xml_tag_take_name(struct span *rest)
{
    struct span after = scan_head(*rest, XML_NAME_MAX);
    if (is_name_start(scan_at(after, 0))) {
        scan_while(&after, is_in_name);
        if (is_name_start(scan_at(after, 1)) && scan_char(&after, ':'))
            scan_while(&after, is_in_name);
    }
    return scan_take(rest, (size_t)(after.data - rest->data));
}

bool xml_tag_starts(struct span text, const char *mark, struct span name)
{
    if (!span_starts(text, mark))
        return false;
    scan_take(&text, strlen(mark));
    return name.len && scan_same_fold(xml_tag_take_name(&text), name);
}

static bool is_at_tag_end(struct span text)
{
    return scan_at(text, 0) == '>' || (scan_at(text, 0) == '/' && scan_at(text, 1) == '>');
}

/* A quote ends a value if the rest of a tag follows it, as it always does in well-formed XML. */
static bool continues_tag(struct span rest)
{
    for (int names = 0; names <= MOST_BARE_NAMES; names++) {
        scan_while(&rest, ascii_is_space);
        if (is_at_tag_end(rest) || (names && scan_at(rest, 0) == '='))
            return true;
        if (!xml_tag_take_name(&rest).len)
            break;
    }
    return false;
}

/* The length of the value that `text` starts with, after its opening quote; SIZE_MAX if nothing closes it. */
static size_t quoted_length(struct span text, char quote, struct span parent, size_t *budget)
{
    const size_t first_quote = scan_offset_of_char(scan_head(text, KIB), quote);
    if (scan_at(text, first_quote) == quote && !memchr(text.data, '<', first_quote) &&
        continues_tag(span_skip(text, first_quote + 1)))
        return first_quote;

    bool past_markup = false;
    bool in_markup = false;
    bool in_inner_value = false;
    for (size_t i = 0; i < text.len; i++) {
        const char c = text.data[i];
        if (past_markup && (!*budget || !--*budget))
            break;
        if (c == '<') {
            if (xml_tag_starts(span_skip(text, i), "</", parent))
                break;
            past_markup = true;
            in_markup = ascii_is_letter(scan_at(text, i + 1));
        } else if (c == '>') {
            in_markup = in_inner_value = false;
        } else if (c == quote) {
            if (in_inner_value || (in_markup && text.data[i - 1] == '='))
                in_inner_value = !in_inner_value;
            else if (continues_tag(span_skip(text, i + 1)))
                return i;
        }
    }
    return SIZE_MAX;
}

static bool is_in_bare_value(char c)
{
    return !ascii_is_space(c) && c != '>' && c != '<';
}

static struct span take_value(struct span *rest, struct span parent, size_t *budget)
{
    const char quote = scan_at(*rest, 0);
    if (scan_char(rest, '"') || scan_char(rest, '\'')) {
        const size_t len = quoted_length(*rest, quote, parent, budget);
        if (len != SIZE_MAX)
            return scan_head(scan_take(rest, len + 1), len);
        /* Give up on the rest of the tag, so that its other quotes are not searched from again. */
        struct span ahead = *rest;
        struct span value = scan_take(rest, span_cut(&ahead, "<>").len);
        if (span_ends_fold(value, "/"))
            *rest = (struct span){ rest->data - 1, rest->len + 1 };
        return span_cut(&value, "\"' ");
    }
    struct span ahead = *rest;
    const struct span value = scan_while(&ahead, is_in_bare_value);
    return scan_take(rest, value.len - (span_ends_fold(value, "/") && scan_at(ahead, 0) == '>'));
}

static void keep_attribute(struct xml_tag *tag, struct span name, struct span value)
{
    if (tag->attribute_count == XML_ATTRIBUTES_MAX)
        return;
    for (size_t i = 0; i < tag->attribute_count; i++)
        if (span_equal(tag->attributes[i].name, name))
            return;
    tag->attributes[tag->attribute_count++] = (struct xml_tag_attribute){ name, value };
}

bool xml_tag_read(struct span text, struct span parent, size_t *budget, struct xml_tag *out)
{
    struct span rest = text;
    scan_take(&rest, 1);
    out->is_end = scan_char(&rest, '/');
    out->name = xml_tag_take_name(&rest);
    out->attribute_count = 0;
    if (!out->name.len || !(is_at_tag_end(rest) || ascii_is_space(scan_at(rest, 0))))
        return false;

    while (!is_at_tag_end(rest)) {
        if (!rest.len || rest.data[0] == '<')
            return false;
        const struct span name = xml_tag_take_name(&rest);
        if (!name.len) {
            scan_take(&rest, 1);
            continue;
        }
        scan_while(&rest, ascii_is_space);
        if (scan_char(&rest, '=')) {
            scan_while(&rest, ascii_is_space);
            keep_attribute(out, name, take_value(&rest, parent, budget));
        }
    }
    out->is_empty = scan_char(&rest, '/');
    out->len = text.len - rest.len + 1;
    return true;
}
