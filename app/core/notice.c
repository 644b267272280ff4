#include "app/core/notice.h"

#include <utf8proc.h>

#include "app/core/url.h"
#include "app/core/utf8.h"

struct notice_slot {
    struct span before, name, fallback;
};

/* Takes from *rest up to the end of its first slot. False if it has none that is closed. */
static bool take_slot(struct span *rest, struct notice_slot *out)
{
    const char *open = span_find(*rest, "{{");
    const struct span inside = open ? span_skip(*rest, (size_t)(open - rest->data) + 2) : span_of(NULL);
    const char *close = span_find(inside, "}}");
    if (!close)
        return false;
    out->before = (struct span){ rest->data, (size_t)(open - rest->data) };
    out->fallback = (struct span){ inside.data, (size_t)(close - inside.data) };
    *rest = span_skip(inside, out->fallback.len + 2);
    out->name = span_cut(&out->fallback, "|");
    out->fallback = span_trim(out->fallback);
    return true;
}

/* Spells each slot's name as fields are spelled, so that filling only compares bytes. */
static enum status tidy_slots(struct arena *arena, const char *part, const char **text)
{
    struct buf out = buf_in(arena);
    struct span rest = span_of(*text);
    struct notice_slot slot;
    for (size_t count = 1; take_slot(&rest, &slot); count++) {
        const char *name = span_find(slot.name, "{{") ? NULL : field_name(arena, slot.name);
        if (!name)
            return status_fail(ST_INVALID, "the %s has {{%.*s}}, which names no field", part, SPAN_ARG(slot.name));
        if (count > NOTICE_SLOTS_MAX)
            return status_fail(ST_INVALID, "the %s has more than %d fields", part, NOTICE_SLOTS_MAX);
        buf_printf(&out, "%.*s{{%s%s%.*s}}", SPAN_ARG(slot.before), name, slot.fallback.len ? "|" : "",
                   SPAN_ARG(slot.fallback));
    }
    if (span_find(rest, "{{"))
        return status_fail(ST_INVALID, "the %s has a {{ that no }} closes", part);
    buf_add_span(&out, rest);
    *text = buf_text(&out);
    return buf_status(&out);
}

static const char *tidy_lines(struct arena *arena, struct span text)
{
    struct buf out = buf_in(arena);
    text = span_trim(text);
    for (size_t i = 0; i < text.len; i++) {
        const char c = text.data[i];
        if (c == '\r' && text.data[i + 1] != '\n')
            buf_add_char(&out, '\n');
        else if (c == '\n' || c == '\t' || ((unsigned char)c >= ' ' && c != 0x7F))
            buf_add_char(&out, c);
    }
    return buf_text(&out);
}

static enum status tidy_url(struct arena *arena, const char **url)
{
    const enum status st = tidy_slots(arena, "link", url);
    if (st != ST_OK)
        return st;
    const struct span authority = url_split(span_of(*url)).authority;
    if (authority.data && span_find(authority, "{{"))
        return status_fail(ST_INVALID, "a field may not stand in the link's host");
    if (!url_is_web(*url) || !notice_fill(arena, &(struct notice){ "", "", *url }, (struct text_list){ 0 }, NULL).url)
        return status_fail(ST_INVALID, "the link must be an http or https address, and \"%.200s\" is not", *url);
    if (!span_find(span_of(*url), "{{"))
        *url = url_normalize(arena, *url);
    return ST_OK;
}

enum status notice_tidy(struct arena *arena, const struct notice *written, struct notice *out)
{
    const struct span title = span_of(written->title);
    const struct span body = span_of(written->body);
    const struct span url = span_of(written->url);
    if (title.len > NOTICE_TITLE_MAX || body.len > NOTICE_BODY_MAX || url.len > URL_MAX)
        return status_fail(ST_INVALID, "the title may have %d bytes, the body %d and the link %d", NOTICE_TITLE_MAX,
                           NOTICE_BODY_MAX, URL_MAX);
    if (!utf8_is_valid(title) || !utf8_is_valid(body) || !utf8_is_valid(url))
        return status_fail(ST_INVALID, "the title, body and link must be UTF-8");
    *out = (struct notice){ utf8_line(arena, title, NOTICE_TITLE_MAX), tidy_lines(arena, body),
                            utf8_line(arena, url, URL_MAX) };
    if (!out->title && !arena->failed)
        return status_fail(ST_INVALID, "the title is empty");
    enum status st = tidy_slots(arena, "title", &out->title);
    if (st == ST_OK)
        st = tidy_slots(arena, "body", &out->body);
    if (st == ST_OK && out->url)
        st = tidy_url(arena, &out->url);
    return arena->failed ? arena_status(arena) : st;
}

struct text_list notice_blanks(struct arena *arena, const struct notice *notice, struct text_list fields)
{
    const char *const parts[] = { notice->title, notice->body, notice->url };
    const char **names = arena_alloc_array(arena, COUNT_OF(parts) * NOTICE_SLOTS_MAX, sizeof *names);
    struct text_list blanks = { names, 0 };
    for (size_t i = 0; names && i < COUNT_OF(parts); i++) {
        struct span rest = span_of(parts[i]);
        for (struct notice_slot slot; take_slot(&rest, &slot);) {
            const char *name = span_dup(arena, slot.name);
            const bool is_filled = slot.fallback.len || span_is(slot.name, "email") || field_find(fields, slot.name);
            if (name && !is_filled && !text_list_has(blanks, name))
                names[blanks.count++] = name;
        }
    }
    return blanks;
}

static const char *fill(struct arena *arena, const char *text, struct text_list fields, const char *email,
                        void (*add_value)(struct buf *out, struct span value))
{
    if (!text || !strstr(text, "{{"))
        return text;
    struct buf out = buf_in(arena);
    struct span rest = span_of(text);
    buf_reserve(&out, rest.len + FIELD_NAME_MAX);
    for (struct notice_slot slot; take_slot(&rest, &slot);) {
        const char *value = email && span_is(slot.name, "email") ? email : field_find(fields, slot.name);
        buf_add_span(&out, slot.before);
        add_value(&out, value ? span_of(value) : slot.fallback);
    }
    buf_add_span(&out, rest);
    return span_of(buf_text(&out)).data;
}

struct notice notice_fill(struct arena *arena, const struct notice *notice, struct text_list fields, const char *email)
{
    const char *url = fill(arena, notice->url, fields, email, url_add_encoded);
    return (struct notice){
        .title = fill(arena, notice->title, fields, email, buf_add_span),
        .body = fill(arena, notice->body, fields, email, buf_add_span),
        .url = url == notice->url ? url : url_normalize(arena, url),
    };
}

const char *field_name(struct arena *arena, struct span written)
{
    struct buf name = buf_in(arena);
    struct span rest = span_of(utf8_line(arena, written, 2 * (size_t)FIELD_NAME_MAX));
    bool gap = false;
    int32_t rune = 0;
    for (size_t len = 0; rest.len && (len = utf8_decode(rest, &rune)); rest = span_skip(rest, len)) {
        if (len == 1 && !ascii_is_alnum(rest.data[0])) {
            gap = name.len > 0;
            continue;
        }
        if (gap)
            buf_add_char(&name, '_');
        gap = false;
        utf8_add(&name, utf8proc_tolower(rune));
    }
    return name.len && name.len <= FIELD_NAME_MAX ? buf_text(&name) : NULL;
}

const char *field_make(struct arena *arena, const char *name, struct span value)
{
    const char *line = utf8_line(arena, value, FIELD_VALUE_MAX);
    return line ? arena_printf(arena, "%s=%s", name, line) : NULL;
}

enum status field_parse(struct arena *arena, struct span written, const char **out)
{
    struct span value = written;
    const char *name = field_name(arena, span_cut(&value, "="));
    *out = name ? field_make(arena, name, value) : NULL;
    return *out ? ST_OK : status_fail(ST_INVALID, "\"%.*s\" is not like name=value", SPAN_ARG(written));
}

const char *field_find(struct text_list fields, struct span name)
{
    for (size_t i = 0; i < fields.count; i++)
        if (strncmp(fields.items[i], name.data, name.len) == 0 && fields.items[i][name.len] == '=')
            return fields.items[i] + name.len + 1;
    return NULL;
}
