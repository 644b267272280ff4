#include "app/http/form.h"

#include "app/core/url.h"

enum { LONGEST_BOUNDARY = 70 };

static enum status add_entry(struct form *form, struct span name, struct span value)
{
    if (form->count == FORM_ENTRIES_MAX)
        return status_fail(ST_TOO_LARGE, "the form has more than %d fields", FORM_ENTRIES_MAX);
    form->entries[form->count++] = (struct form_entry){ name, value };
    return ST_OK;
}

static struct span decoded(struct arena *arena, struct span encoded)
{
    struct buf bytes = buf_in(arena);
    buf_reserve(&bytes, encoded.len);
    url_add_decoded(&bytes, encoded, true);
    return buf_span(&bytes);
}

static enum status read_encoded(struct arena *arena, struct span rest, struct form *form)
{
    enum status st = ST_OK;
    while (st == ST_OK && rest.len) {
        struct span value = span_cut(&rest, "&");
        const struct span name = span_cut(&value, "=");
        st = add_entry(form, decoded(arena, name), decoded(arena, value));
    }
    return st == ST_OK ? arena_status(arena) : st;
}

/* Of a header such as `form-data; name="list"`, without its quotes. */
static struct span parameter(struct span header, const char *name)
{
    while (header.len) {
        struct span value = span_cut(&header, ";\r");
        if (!span_is_fold(span_trim(span_cut(&value, "=")), name))
            continue;
        value = span_trim(value);
        value = span_skip(value, span_starts(value, "\"") ? 1 : 0);
        return span_cut(&value, "\"");
    }
    return span_of(NULL);
}

/* Takes what comes before `mark`, and the mark, from *rest. */
static bool take_until(struct span *rest, const char *mark, struct span *out)
{
    const char *found = memmem(rest->data, rest->len, mark, strlen(mark));
    if (!found)
        return false;
    *out = (struct span){ rest->data, (size_t)(found - rest->data) };
    *rest = span_skip(*rest, out->len + strlen(mark));
    return true;
}

static enum status read_multipart(struct arena *arena, struct span boundary, struct span rest, struct form *form)
{
    if (!boundary.len || boundary.len > LONGEST_BOUNDARY)
        return status_fail(ST_INVALID, "a multipart form needs a boundary of 1 to %d characters", LONGEST_BOUNDARY);
    const char *delimiter = arena_printf(arena, "\r\n--%.*s", SPAN_ARG(boundary));
    if (!delimiter)
        return arena_status(arena);
    struct span headers;
    struct span value;
    bool whole = take_until(&rest, delimiter + strlen("\r\n"), &value); /* the first needs no line before it */
    while (whole && !span_starts(rest, "--")) {
        whole = take_until(&rest, "\r\n\r\n", &headers) && take_until(&rest, delimiter, &value);
        const enum status st = whole ? add_entry(form, parameter(headers, "name"), value) : ST_OK;
        if (st != ST_OK)
            return st;
    }
    return whole ? ST_OK : status_fail(ST_INVALID, "the multipart form ends before its last boundary");
}

bool form_is_multipart(const char *content_type)
{
    return span_starts_fold(span_of(content_type), "multipart/form-data");
}

enum status form_read(struct arena *arena, const char *content_type, struct span body, struct form *out)
{
    *out = (struct form){ arena_alloc_array(arena, FORM_ENTRIES_MAX, sizeof *out->entries), 0 };
    if (!out->entries)
        return arena_status(arena);
    if (form_is_multipart(content_type))
        return read_multipart(arena, parameter(span_of(content_type), "boundary"), body, out);
    return read_encoded(arena, body, out);
}

struct span form_get(struct form form, const char *name)
{
    for (size_t i = form.count; i-- > 0;)
        if (span_is(form.entries[i].name, name))
            return form.entries[i].value;
    return (struct span){ NULL, 0 };
}
