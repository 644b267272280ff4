#include "jobs/parse/selector_token.h"

#include "app/core/scan.h"
#include "app/core/utf8.h"

enum { ESCAPE_DIGITS_MAX = 6 };

/* After the backslash: "\:" is ":", and "\31 " is "1". */
static void add_escaped(struct buf *out, struct span *rest)
{
    if (ascii_hex_value(scan_at(*rest, 0)) < 0) {
        buf_add_span(out, scan_take(rest, 1));
        return;
    }
    int32_t rune = 0;
    for (size_t i = 0; i < ESCAPE_DIGITS_MAX && ascii_hex_value(scan_at(*rest, 0)) >= 0; i++)
        rune = 16 * rune + ascii_hex_value(scan_take(rest, 1).data[0]);
    scan_take(rest, ascii_is_space(scan_at(*rest, 0)));
    utf8_add(out, rune ? rune : UTF8_REPLACEMENT);
}

static const char *take_while(struct arena *arena, struct span *rest, bool (*wanted)(char))
{
    struct buf text = buf_in(arena);
    buf_add_span(&text, scan_while(rest, wanted));
    while (rest->len > 1 && scan_char(rest, '\\')) {
        add_escaped(&text, rest);
        buf_add_span(&text, scan_while(rest, wanted));
    }
    return buf_text(&text);
}

static bool is_in_name(char c)
{
    return ascii_is_alnum(c) || c == '-' || c == '_' || !scan_is_ascii(c);
}

static bool is_in_double_quotes(char c)
{
    return c != '"' && c != '\\';
}

static bool is_in_single_quotes(char c)
{
    return c != '\'' && c != '\\';
}

static bool is_in_bare_value(char c)
{
    return !ascii_is_space(c) && !strchr("]\\\"'", c);
}

const char *selector_take_name(struct arena *arena, struct span *rest)
{
    const char *name = take_while(arena, rest, is_in_name);
    return text_is_empty(name) ? NULL : name;
}

const char *selector_take_value(struct arena *arena, struct span *rest)
{
    const char quote = scan_at(*rest, 0);
    if (scan_char(rest, '"') || scan_char(rest, '\'')) {
        const char *value = take_while(arena, rest, quote == '"' ? is_in_double_quotes : is_in_single_quotes);
        return scan_char(rest, quote) ? value : NULL;
    }
    const char *value = take_while(arena, rest, is_in_bare_value);
    return text_is_empty(value) ? NULL : value;
}

static int take_sign(struct span *rest)
{
    return scan_char(rest, '-') ? -1 : scan_char(rest, '+');
}

bool selector_take_formula(struct span *rest, int64_t *stride, int64_t *offset)
{
    const bool is_odd = span_starts_fold(*rest, "odd");
    if (is_odd || span_starts_fold(*rest, "even")) {
        scan_while(rest, ascii_is_letter);
        *stride = 2;
        *offset = is_odd;
        return true;
    }
    *stride = *offset = 0;
    int sign = take_sign(rest);
    struct span digits = scan_while(rest, ascii_is_digit);
    if (scan_char(rest, 'n') || scan_char(rest, 'N')) {
        if (!span_to_int(digits.len ? digits : span_of("1"), 0, INT32_MAX, stride))
            return false;
        *stride *= sign ? sign : 1;
        scan_while(rest, ascii_is_space);
        sign = take_sign(rest);
        if (!sign)
            return true;
        scan_while(rest, ascii_is_space);
        digits = scan_while(rest, ascii_is_digit);
    }
    if (!span_to_int(digits, 0, INT32_MAX, offset))
        return false;
    *offset *= sign ? sign : 1;
    return true;
}
