#include "app/core/utf8.h"

#include <stdlib.h>
#include <utf8proc.h>

enum {
    FIRST_COMBINING = 0x300, /* text entirely below this is already NFC */
    LONGEST_WORD = 40,       /* bytes given up to cut at a space; Chinese and Thai have none */
};

/* The commonest characters are read here, as a call for each character is costly. */
static inline size_t decode(struct span text, int32_t *rune)
{
    const unsigned char *bytes = (const unsigned char *)text.data;
    if (text.len && bytes[0] < 0x80) {
        *rune = bytes[0];
        return 1;
    }
    if (text.len >= 3 && utf8_is_continuation(text.data[1])) {
        if (bytes[0] >= 0xC2 && bytes[0] <= 0xDF) {
            *rune = (bytes[0] & 0x1F) << 6 | (bytes[1] & 0x3F);
            return 2;
        }
        const bool overlong = bytes[0] == 0xE0 && bytes[1] < 0xA0;
        if (bytes[0] >= 0xE0 && bytes[0] <= 0xEC && !overlong && utf8_is_continuation(text.data[2])) {
            *rune = (bytes[0] & 0x0F) << 12 | (bytes[1] & 0x3F) << 6 | (bytes[2] & 0x3F);
            return 3;
        }
    }
    const utf8proc_ssize_t len = utf8proc_iterate((const uint8_t *)text.data, (utf8proc_ssize_t)text.len, rune);
    return len > 0 ? (size_t)len : 0;
}

size_t utf8_decode(struct span text, int32_t *rune)
{
    return decode(text, rune);
}

static bool starts_with_eight_ascii(struct span text)
{
    uint64_t bytes = 0;
    if (text.len < sizeof bytes)
        return false;
    memcpy(&bytes, text.data, sizeof bytes);
    return !(bytes & 0x8080808080808080U);
}

size_t utf8_valid_prefix(struct span text)
{
    struct span rest = text;
    while (rest.len) {
        int32_t rune = 0;
        const size_t len = starts_with_eight_ascii(rest) ? 8 : decode(rest, &rune);
        if (!len)
            break;
        rest = span_skip(rest, len);
    }
    return text.len - rest.len;
}

void utf8_add(struct buf *out, int32_t rune)
{
    uint8_t bytes[4];
    const utf8proc_ssize_t len = utf8proc_encode_char(utf8proc_codepoint_valid(rune) ? rune : UTF8_REPLACEMENT, bytes);
    buf_add(out, bytes, (size_t)len);
}

int32_t utf8_from_windows_1252(unsigned char byte)
{
    static const uint16_t from_0x80[32] = {
        0x20AC, 0x0081, 0x201A, 0x0192, 0x201E, 0x2026, 0x2020, 0x2021, 0x02C6, 0x2030, 0x0160,
        0x2039, 0x0152, 0x008D, 0x017D, 0x008F, 0x0090, 0x2018, 0x2019, 0x201C, 0x201D, 0x2022,
        0x2013, 0x2014, 0x02DC, 0x2122, 0x0161, 0x203A, 0x0153, 0x009D, 0x017E, 0x0178,
    };
    return byte >= 0x80 && byte < 0xA0 ? from_0x80[byte - 0x80] : byte;
}

void utf8_add_mended(struct buf *out, struct span text)
{
    while (text.len) {
        const size_t valid = utf8_valid_prefix(text);
        buf_add(out, text.data, valid);
        if (valid < text.len)
            utf8_add(out, utf8_from_windows_1252((unsigned char)text.data[valid]));
        text = span_skip(text, valid + 1);
    }
}

static bool is_space(int32_t rune)
{
    if (rune < 0x80)
        return ascii_is_space((char)rune);
    return rune == 0x85 || rune == 0xA0 || rune == 0x1680 || (rune >= 0x2000 && rune <= 0x200A) || rune == 0x2028 ||
           rune == 0x2029 || rune == 0x202F || rune == 0x205F || rune == 0x3000;
}

/* Joiners and direction marks stay: Persian, Indic scripts and emoji need them. */
static bool is_unwanted(int32_t rune)
{
    const bool control = rune < 0x20 || (rune >= 0x7F && rune < 0xA0);
    const bool direction_override = (rune >= 0x202A && rune <= 0x202E) || (rune >= 0x2066 && rune <= 0x2069);
    return control || direction_override || rune == 0x200B || rune == 0xFEFF || rune == 0xFFFE || rune == 0xFFFF;
}

/* Ends a line that is at its limit, and has more to come, with an ellipsis in place of its last word or character. */
static void add_ellipsis(struct buf *line)
{
    if (line->len) {
        const char *space = memrchr(line->data, ' ', line->len);
        if (space && (size_t)(line->data + line->len - space) <= LONGEST_WORD) {
            line->len = (size_t)(space - line->data);
        } else {
            do
                line->len--;
            while (line->len && utf8_is_continuation(line->data[line->len]));
        }
    }
    buf_add_text(line, "…");
}

static const char *composed(struct arena *arena, const char *text)
{
    char *normal = (char *)utf8proc_NFC((const uint8_t *)text);
    if (!normal) {
        arena->failed = true;
        return NULL;
    }
    const char *result = text_equal(normal, text) ? text : arena_strdup(arena, normal);
    free(normal);
    return result;
}

/* Normalising costs more than all the rest, and only marks, conjoining Hangul and compatibility letters need it. */
static bool may_need_composing(int32_t previous, int32_t rune)
{
    const bool cyrillic = rune >= 0x400 && rune <= 0x482;
    const bool han_or_hangul = rune >= 0x3400 && rune <= 0xD7A3;
    if (rune < FIRST_COMBINING || cyrillic || han_or_hangul)
        return false;
    static const int32_t ranges[][2] = {
        { 0x374, 0x387 },   { 0x1100, 0x11FF }, { 0x1F00, 0x1FFF },   { 0x2126, 0x212B },
        { 0x2329, 0x232A }, { 0xF900, 0xFAFF }, { 0x2F800, 0x2FA1D },
    };
    for (size_t i = 0; i < COUNT_OF(ranges) && rune >= ranges[i][0]; i++)
        if (rune <= ranges[i][1])
            return true;
    const utf8proc_property_t *property = utf8proc_get_property(rune);
    /* Nearly every Devanagari, Bengali or Thai word has marks, but only three compose, and few can be out of order. */
    const int32_t block = rune >> 8;
    if ((block == 0x09 || block == 0x0E) && previous >> 8 == block) {
        const int order = property->combining_class;
        return property->comp_exclusion || rune == 0x93C || (previous == 0x9C7 && (rune == 0x9BE || rune == 0x9D7)) ||
               (order && order < utf8proc_get_property(previous)->combining_class);
    }
    return property->category == UTF8PROC_CATEGORY_MN || property->category == UTF8PROC_CATEGORY_MC ||
           property->comp_exclusion;
}

/* How many leading bytes, up to `most`, are visible ASCII with single spaces inside: they need no work. */
static size_t plain_length(struct span text, size_t most)
{
    const size_t limit = text.len < most ? text.len : most;
    size_t len = 0;
    for (size_t i = 0; i < limit; i++) {
        const unsigned char c = (unsigned char)text.data[i];
        if (c > ' ' && c < 0x7F)
            len = i + 1;
        else if (c != ' ' || len != i)
            break;
    }
    return len;
}

const char *utf8_line(struct arena *arena, struct span text, size_t max_chars)
{
    struct buf line = buf_in(arena);
    size_t chars = 0;
    bool space_due = false;
    bool compose = false;
    int32_t previous = 0;

    buf_reserve(&line, text.len / 2 < max_chars ? text.len : 2 * max_chars);
    while (text.len) {
        int32_t rune = 0;
        const size_t len = decode(text, &rune);
        const char *bytes = text.data;
        text = span_skip(text, len ? len : 1);
        if (!len)
            rune = UTF8_REPLACEMENT;

        if (is_space(rune)) {
            space_due = chars > 0;
        } else if (!is_unwanted(rune)) {
            chars += 1 + (size_t)space_due;
            if (chars > max_chars) {
                add_ellipsis(&line);
                break;
            }
            if (space_due)
                buf_add_char(&line, ' ');
            compose = compose || may_need_composing(space_due ? ' ' : previous, rune);
            space_due = false;
            previous = rune;
            const size_t more = len == 1 ? plain_length(text, max_chars - chars) : 0;
            if (len)
                buf_add(&line, bytes, len + more);
            else
                utf8_add(&line, rune);
            chars += more;
            text = span_skip(text, more);
        }
    }
    const char *result = line.len ? buf_text(&line) : NULL;
    return result && compose ? composed(arena, result) : result;
}
