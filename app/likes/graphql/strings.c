#include "app/likes/graphql/strings.h"

#include "app/core/utf8.h"

#define BLOCK_QUOTE "\"\"\""
#define UNCLOSED "the string is not closed"

enum { BLOCK_QUOTE_LENGTH = 3, FIXED_ESCAPE_LENGTH = 6, MOST_HEX_DIGITS = 8 };
enum { FIRST_LEADING = 0xD800, FIRST_TRAILING = 0xDC00, PAST_SURROGATES = 0xE000, PAST_UNICODE = 0x110000 };

/* -1 unless they are all hexadecimal, and there are some. */
static int64_t hex_number(struct span digits)
{
    int64_t number = 0;
    for (size_t i = 0; i < digits.len; i++) {
        if (i == MOST_HEX_DIGITS || ascii_hex_value(digits.data[i]) < 0)
            return -1;
        number = number * 16 + ascii_hex_value(digits.data[i]);
    }
    return digits.len ? number : -1;
}

/* The number in a \uXXXX at the start of `text`, or -1. */
static int64_t fixed_escape(struct span text)
{
    return text.len >= FIXED_ESCAPE_LENGTH && span_starts(text, "\\u") ? hex_number((struct span){ text.data + 2, 4 })
                                                                       : -1;
}

static size_t add_unicode_escape(struct buf *out, struct span text)
{
    int64_t rune = fixed_escape(text);
    size_t length = FIXED_ESCAPE_LENGTH;
    if (span_starts(text, "\\u{")) {
        struct span rest = span_skip(text, strlen("\\u{"));
        const struct span digits = span_cut(&rest, "}");
        length = strlen("\\u{}") + digits.len;
        rune = length <= text.len ? hex_number(digits) : -1;
    } else if (rune >= FIRST_LEADING && rune < FIRST_TRAILING) {
        const int64_t trailing = fixed_escape(span_skip(text, length));
        length += FIXED_ESCAPE_LENGTH;
        if (trailing >= FIRST_TRAILING && trailing < PAST_SURROGATES)
            rune = 0x10000 + ((rune - FIRST_LEADING) << 10) + (trailing - FIRST_TRAILING);
    }
    if (rune < 0 || rune >= PAST_UNICODE || (rune >= FIRST_LEADING && rune < PAST_SURROGATES))
        return 0;
    utf8_add(out, (int32_t)rune);
    return length;
}

/* Returns the length of the escape that `text` starts with, or 0 if it is none. */
static size_t add_escape(struct buf *out, struct span text)
{
    static const char letters[] = "\"\\/bfnrt";
    static const char meanings[] = "\"\\/\b\f\n\r\t";
    const char *letter = text.len > 1 && text.data[1] ? strchr(letters, text.data[1]) : NULL;
    if (!letter)
        return add_unicode_escape(out, text);
    buf_add_char(out, meanings[letter - letters]);
    return 2;
}

static struct string_reading read_plain(struct arena *arena, struct span text)
{
    struct buf value = buf_in(arena);
    size_t copied = 1;
    size_t at = 1;
    while (at < text.len && text.data[at] != '"' && text.data[at] != '\n' && text.data[at] != '\r') {
        if (text.data[at] != '\\') {
            at++;
            continue;
        }
        buf_add(&value, text.data + copied, at - copied);
        const size_t length = add_escape(&value, span_skip(text, at));
        if (!length)
            return (struct string_reading){ .length = at, .fault = "this escape has no meaning" };
        copied = at += length;
    }
    if (at == text.len || text.data[at] != '"')
        return (struct string_reading){ .length = at, .fault = UNCLOSED };
    const struct span tail = { text.data + copied, at - copied };
    if (copied > 1)
        buf_add_span(&value, tail);
    return (struct string_reading){ .value = copied > 1 ? buf_span(&value) : tail, .length = at + 1 };
}

static size_t indent_of(struct span line)
{
    size_t indent = 0;
    while (indent < line.len && (line.data[indent] == ' ' || line.data[indent] == '\t'))
        indent++;
    return indent;
}

/* Without the indent that the lines after the first share, and without blank lines at either end. */
static struct span dedent(struct arena *arena, struct span lines)
{
    size_t common = SIZE_MAX;
    struct span rest = lines;
    for (span_cut(&rest, "\n"); rest.len;) {
        const struct span line = span_cut(&rest, "\n");
        if (indent_of(line) < line.len && indent_of(line) < common)
            common = indent_of(line);
    }
    struct buf out = buf_in(arena);
    size_t kept = 0;
    for (size_t indent = 0; lines.len; indent = common) {
        const struct span line = span_cut(&lines, "\n");
        const bool blank = indent_of(line) == line.len;
        if (blank && !kept)
            continue;
        buf_add_text(&out, kept ? "\n" : "");
        buf_add_span(&out, span_skip(line, indent));
        kept = blank ? kept : out.len;
    }
    return (struct span){ buf_span(&out).data, kept };
}

static struct string_reading read_block(struct arena *arena, struct span text)
{
    struct buf lines = buf_in(arena);
    for (size_t at = BLOCK_QUOTE_LENGTH; at < text.len; at++) {
        const struct span rest = span_skip(text, at);
        if (strings_is_block(rest))
            return (struct string_reading){ dedent(arena, buf_span(&lines)), at + BLOCK_QUOTE_LENGTH, NULL };
        if (span_starts(rest, "\\" BLOCK_QUOTE)) {
            buf_add_text(&lines, BLOCK_QUOTE);
            at += BLOCK_QUOTE_LENGTH;
        } else if (!span_starts(rest, "\r\n")) {
            buf_add_char(&lines, (char)(rest.data[0] == '\r' ? '\n' : rest.data[0]));
        }
    }
    return (struct string_reading){ .length = text.len, .fault = UNCLOSED };
}

bool strings_is_block(struct span text)
{
    return span_starts(text, BLOCK_QUOTE);
}

struct string_reading strings_read(struct arena *arena, struct span text)
{
    return strings_is_block(text) ? read_block(arena, text) : read_plain(arena, text);
}
