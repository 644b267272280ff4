#include "jobs/parse/html_entity.h"

#include <stdlib.h>

#include "app/core/utf8.h"

enum { LONGEST_NAME = 31, LAST_RUNE = 0x10FFFF };

static const struct named_entity {
    const char *name;
    int32_t runes[2];
} named_entities[] = {
#include "jobs/parse/html_entity_names.inc"
};

static int compare_name(const void *name, const void *entity)
{
    return strcmp(name, ((const struct named_entity *)entity)->name);
}

static struct html_entity read_name(struct span text)
{
    char name[LONGEST_NAME + 1];
    size_t len = 0;
    for (; len < LONGEST_NAME && len + 1 < text.len && ascii_is_alnum(text.data[len + 1]); len++)
        name[len] = text.data[len + 1];
    name[len] = '\0';

    const struct named_entity *found =
        len < 2 ? NULL : bsearch(name, named_entities, COUNT_OF(named_entities), sizeof *found, compare_name);
    const struct span after = span_skip(text, len + 1);
    const bool ended = span_starts(after, ";");
    if (!found)
        return (struct html_entity){ 0 };
    const bool latin1 = found->runes[0] >= 0xA0 && found->runes[0] <= 0xFF;
    const bool markup = len <= 4 && found->runes[0] < 0x80 && strchr("&<>\"", found->runes[0]) && !found->runes[1];
    if (!ended && (!(latin1 || markup) || span_starts(after, "=")))
        return (struct html_entity){ 0 };
    return (struct html_entity){ 1 + len + ended, { found->runes[0], found->runes[1] } };
}

static struct html_entity read_number(struct span text)
{
    const bool hex = span_starts_fold(text, "&#x");
    const int base = hex ? 16 : 10;
    const size_t start = hex ? 3 : 2;
    size_t end = start;
    int32_t rune = 0;
    for (; end < text.len; end++) {
        const int digit = ascii_hex_value(text.data[end]);
        if (digit < 0 || digit >= base)
            break;
        rune = rune > LAST_RUNE ? rune : rune * base + digit;
    }
    if (end == start)
        return (struct html_entity){ 0 };
    return (struct html_entity){ end + span_starts(span_skip(text, end), ";"), { rune } };
}

static struct html_entity read_numeric(struct span text)
{
    struct html_entity entity = read_number(text);
    int32_t *rune = &entity.runes[0];
    const struct span after = span_skip(text, entity.len);
    /* Java and JavaScript programs write an emoji as its two UTF-16 halves. */
    if (*rune >= 0xD800 && *rune < 0xDC00 && span_starts(after, "&#")) {
        const struct html_entity low = read_number(after);
        if (low.runes[0] >= 0xDC00 && low.runes[0] < 0xE000) {
            *rune = 0x10000 + ((*rune & 0x3FF) << 10) + (low.runes[0] & 0x3FF);
            entity.len += low.len;
        }
    }
    if (*rune > LAST_RUNE || (*rune >= 0xD800 && *rune < 0xE000))
        *rune = UTF8_REPLACEMENT;
    else if (*rune <= 0xFF)
        *rune = utf8_from_windows_1252((unsigned char)*rune);
    return entity;
}

struct html_entity html_entity_read(struct span text)
{
    if (text.len < 3 || text.data[0] != '&')
        return (struct html_entity){ 0 };
    return text.data[1] == '#' ? read_numeric(text) : read_name(text);
}

void html_entity_add_decoded(struct buf *out, struct span text)
{
    for (const char *mark = NULL; text.len && (mark = memchr(text.data, '&', text.len));) {
        buf_add(out, text.data, (size_t)(mark - text.data));
        text = span_skip(text, (size_t)(mark - text.data));
        const struct html_entity entity = html_entity_read(text);
        if (!entity.len)
            buf_add_char(out, '&');
        for (size_t i = 0; i < COUNT_OF(entity.runes) && entity.runes[i]; i++)
            utf8_add(out, entity.runes[i]);
        text = span_skip(text, entity.len ? entity.len : 1);
    }
    buf_add_span(out, text);
}

struct span html_entity_decode(struct arena *arena, struct span text)
{
    if (!text.len || !memchr(text.data, '&', text.len))
        return text;
    struct buf out = buf_in(arena);
    buf_reserve(&out, text.len);
    html_entity_add_decoded(&out, text);
    return buf_span(&out);
}
