#include "app/core/url.h"

#include <idn2.h>
#include <stdlib.h>

#include "app/core/tracking.h"

/* Takes the leading bytes up to, and not including, any of `stops`. */
static struct span take_until(struct span *rest, const char *stops)
{
    struct span after = *rest;
    const struct span head = span_cut(&after, stops);
    *rest = span_skip(*rest, head.len);
    return head;
}

static bool take_prefix(struct span *rest, const char *prefix)
{
    if (!span_starts(*rest, prefix))
        return false;
    *rest = span_skip(*rest, strlen(prefix));
    return true;
}

static size_t scheme_length(struct span text)
{
    if (!text.len || !ascii_is_letter(text.data[0]))
        return 0;
    for (size_t i = 1; i < text.len; i++) {
        const char c = text.data[i];
        if (c == ':')
            return i;
        if (!ascii_is_alnum(c) && c != '+' && c != '-' && c != '.')
            break;
    }
    return 0;
}

static void split_authority(struct url *url)
{
    struct span rest = url->authority;
    const char *at = memrchr(rest.data, '@', rest.len);
    if (at) {
        url->userinfo = (struct span){ rest.data, (size_t)(at - rest.data) };
        rest = span_skip(rest, url->userinfo.len + 1);
    }
    const char *bracket = span_starts(rest, "[") ? memchr(rest.data, ']', rest.len) : NULL;
    const size_t skipped = bracket ? (size_t)(bracket - rest.data) : 0;
    const char *colon = memchr(rest.data + skipped, ':', rest.len - skipped);
    url->host = (struct span){ rest.data, colon ? (size_t)(colon - rest.data) : rest.len };
    if (colon)
        url->port = span_skip(rest, url->host.len + 1);
}

struct url url_split(struct span text)
{
    struct url url = { 0 };
    const size_t scheme_len = scheme_length(text);
    if (scheme_len) {
        url.scheme = (struct span){ text.data, scheme_len };
        text = span_skip(text, scheme_len + 1);
    }
    if (take_prefix(&text, "//")) {
        url.authority = take_until(&text, "/\\?#"); /* a browser ends the host at a backslash too */
        split_authority(&url);
    }
    url.path = take_until(&text, "?#");
    if (take_prefix(&text, "?"))
        url.query = take_until(&text, "#");
    if (take_prefix(&text, "#"))
        url.fragment = text;
    return url;
}

static bool is_host(struct span host)
{
    const bool ipv6 = host.len > 2 && host.data[0] == '[' && host.data[host.len - 1] == ']';
    for (size_t i = ipv6; i < host.len - ipv6; i++) {
        const char c = host.data[i];
        const bool in_name = ascii_is_alnum(c) || c == '-' || c == '_' || (unsigned char)c >= 0x80;
        if (c != '.' && !(ipv6 ? ascii_hex_value(c) >= 0 || c == ':' : in_name))
            return false;
    }
    return host.len > 0 && host.data[0] != '.';
}

static bool is_web(const struct url *url)
{
    int64_t port = 0;
    return (span_is_fold(url->scheme, "https") || span_is_fold(url->scheme, "http")) && is_host(url->host) &&
           (!url->port.len || span_to_int(url->port, 1, UINT16_MAX, &port));
}

bool url_is_web(const char *url)
{
    const struct span text = span_of(url);
    const struct url parts = url_split(text);
    return text.len <= URL_MAX && is_web(&parts);
}

static const char *finish(struct buf *url)
{
    const char *text = buf_text(url);
    return url_is_web(text) ? text : NULL;
}

static void add_part(struct buf *out, char mark, struct span part)
{
    if (part.data) {
        buf_add_char(out, mark);
        buf_add_span(out, part);
    }
}

/* Appends the segments of `path`, each after a slash, acting on "." and "..". The path in `out` starts at `root`. */
static void add_segments(struct buf *out, size_t root, struct span path)
{
    for (bool last = false; !last;) {
        const size_t left = path.len;
        const struct span segment = span_cut(&path, "/\\");
        const bool up = span_is(segment, "..");
        last = segment.len == left;
        while (up && out->len > root && out->data[--out->len] != '/')
            continue;
        if (!up && !span_is(segment, "."))
            add_part(out, '/', segment);
        else if (last)
            buf_add_char(out, '/');
    }
}

static struct span without_line_breaks(struct arena *arena, struct span text)
{
    struct buf kept = buf_in(arena);
    for (struct span rest = text; rest.len;) {
        const struct span piece = span_cut(&rest, "\t\r\n");
        if (piece.len == text.len)
            return text;
        buf_add_span(&kept, piece);
    }
    return buf_span(&kept);
}

const char *url_resolve(struct arena *arena, const char *base, struct span reference)
{
    reference = span_trim(reference);
    if (reference.len > URL_MAX || (reference.len && memchr(reference.data, '\0', reference.len)))
        return NULL;
    const struct url from = url_split(span_of(base));
    struct url to = url_split(without_line_breaks(arena, reference));
    if (to.scheme.data && !to.authority.data)
        return NULL;

    struct buf out = buf_in(arena);
    buf_add_span(&out, to.scheme.data ? to.scheme : from.scheme);
    buf_add_text(&out, "://");
    buf_add_span(&out, to.authority.data ? to.authority : from.authority);
    const size_t root = out.len;
    if (!to.authority.data && !to.path.len) {
        to.path = from.path;
        to.query = to.query.data ? to.query : from.query;
    }
    if (span_starts(to.path, "/") || span_starts(to.path, "\\")) {
        add_segments(&out, root, span_skip(to.path, 1));
    } else if (to.path.len) {
        const char *last_slash = from.path.len ? memrchr(from.path.data, '/', from.path.len) : NULL;
        buf_add(&out, from.path.data, last_slash ? (size_t)(last_slash - from.path.data) : 0);
        add_segments(&out, root, to.path);
    }
    add_part(&out, '?', to.query);
    add_part(&out, '#', to.fragment);
    return finish(&out);
}

static void add_escape(struct buf *out, unsigned char byte)
{
    static const char hex[] = "0123456789ABCDEF";
    buf_add(out, (const char[]){ '%', hex[byte >> 4], hex[byte & 15] }, 3);
}

/* The byte that a percent escape at the start of `text` stands for, or -1. */
static int escape_value(struct span text)
{
    if (text.len < 3 || text.data[0] != '%')
        return -1;
    const int high = ascii_hex_value(text.data[1]);
    const int low = ascii_hex_value(text.data[2]);
    return high < 0 || low < 0 ? -1 : high * 16 + low;
}

static void add_ascii(struct buf *out, struct span text)
{
    for (size_t i = 0; i < text.len; i++) {
        const unsigned char c = (unsigned char)text.data[i];
        if (c <= ' ' || c >= 0x7F || c == '"' || c == '<' || c == '>' || c == '\\' || c == '`')
            add_escape(out, c);
        else
            buf_add_char(out, (char)c);
    }
}

static bool add_host(struct buf *out, struct span host)
{
    bool ascii = true;
    for (size_t i = 0; i < host.len; i++)
        ascii = ascii && (unsigned char)host.data[i] < 0x80;
    const char *name = span_dup_lower(out->arena, host);
    char *punycode = NULL;
    if (!name || (!ascii && idn2_to_ascii_8z(name, &punycode, IDN2_NFC_INPUT | IDN2_NONTRANSITIONAL) != IDN2_OK))
        return false;
    buf_add_text(out, ascii ? name : punycode);
    idn2_free(punycode);
    return true;
}

static const char *join_normalized(struct arena *arena, const struct url *url)
{
    if (!is_web(url))
        return NULL;
    const bool secure = span_is_fold(url->scheme, "https");
    struct buf out = buf_in(arena);
    buf_add_text(&out, secure ? "https://" : "http://");
    if (url->userinfo.len) {
        add_ascii(&out, url->userinfo);
        buf_add_char(&out, '@');
    }
    if (!add_host(&out, url->host))
        return NULL;
    if (url->port.len && !span_is(url->port, secure ? "443" : "80"))
        add_part(&out, ':', url->port);
    buf_add_char(&out, '/');
    add_ascii(&out, span_skip(url->path, 1));
    buf_add_text(&out, url->query.len ? "?" : "");
    add_ascii(&out, url->query);
    buf_add_text(&out, url->fragment.len ? "#" : "");
    add_ascii(&out, url->fragment);
    return finish(&out);
}

const char *url_normalize(struct arena *arena, const char *url)
{
    const struct url parts = url_split(span_of(url));
    return join_normalized(arena, &parts);
}

const char *url_clean(struct arena *arena, const char *url)
{
    struct url parts = url_split(span_of(url));
    parts.userinfo = span_of(NULL);
    parts.path = tracking_strip_path(parts.path);
    parts.query = tracking_strip(arena, parts.query);
    parts.fragment = tracking_strip(arena, parts.fragment);
    return join_normalized(arena, &parts);
}

void url_add_even(struct buf *out, struct span text)
{
    while (text.len) {
        const int byte = escape_value(text);
        if (byte < 0)
            buf_add_char(out, text.data[0]);
        else if (url_is_unreserved((char)byte))
            buf_add_char(out, (char)byte);
        else
            add_escape(out, (unsigned char)byte);
        text = span_skip(text, byte < 0 ? 1 : 3);
    }
}

static int compare_spans(const void *left, const void *right)
{
    const struct span *a = left;
    const struct span *b = right;
    const int order = memcmp(a->data, b->data, a->len < b->len ? a->len : b->len);
    return order ? order : (a->len > b->len) - (a->len < b->len);
}

static void add_sorted_query(struct buf *out, struct span query)
{
    size_t count = 0;
    for (struct span rest = query; rest.len; span_cut(&rest, "&"))
        count++;
    struct span *parameters = count ? arena_alloc_array(out->arena, count, sizeof *parameters) : NULL;
    if (!parameters)
        return;
    for (size_t i = 0; i < count; i++)
        parameters[i] = span_cut(&query, "&");
    qsort(parameters, count, sizeof *parameters, compare_spans);
    for (size_t i = 0; i < count; i++) {
        buf_add_char(out, i ? '&' : '?');
        url_add_even(out, parameters[i]);
    }
}

const char *url_identity(struct arena *arena, const char *url)
{
    struct url parts = url_split(span_of(url));
    if (!is_web(&parts))
        return NULL;
    take_prefix(&parts.host, "www.");
    while (span_ends_fold(parts.path, "/"))
        parts.path.len--;

    struct buf out = buf_in(arena);
    buf_add_span(&out, parts.host);
    add_part(&out, ':', parts.port);
    url_add_even(&out, parts.path);
    add_sorted_query(&out, parts.query);
    /* In a single-page site, "#/" and "#!" begin the real path. */
    if (span_starts(parts.fragment, "/") || span_starts(parts.fragment, "!"))
        add_part(&out, '#', parts.fragment);
    return buf_text(&out);
}

const char *url_redact(struct arena *arena, const char *url)
{
    const struct span userinfo = url_split(span_of(url)).userinfo;
    const char *colon = span_find(userinfo, ":");
    return colon ? arena_printf(arena, "%.*s:***%s", (int)(colon - url), url, userinfo.data + userinfo.len) : url;
}

void url_add_encoded(struct buf *out, struct span text)
{
    for (size_t i = 0; i < text.len; i++) {
        if (url_is_unreserved(text.data[i]))
            buf_add_char(out, text.data[i]);
        else
            add_escape(out, (unsigned char)text.data[i]);
    }
}

void url_add_decoded(struct buf *out, struct span text, bool form)
{
    while (text.len) {
        const int byte = escape_value(text);
        buf_add_char(out, (char)(byte >= 0 ? byte : form && text.data[0] == '+' ? ' ' : text.data[0]));
        text = span_skip(text, byte < 0 ? 1 : 3);
    }
}
