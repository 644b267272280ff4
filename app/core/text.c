#include "app/core/text.h"

enum { QUICK_TRIES = 64 };

char *span_dup_lower(struct arena *arena, struct span span)
{
    char *copy = span_dup(arena, span);
    for (size_t i = 0; copy && i < span.len; i++)
        copy[i] = ascii_lower(copy[i]);
    return copy;
}

static bool same_fold(const char *a, const char *b, size_t len)
{
    for (size_t i = 0; i < len; i++)
        if (ascii_lower(a[i]) != ascii_lower(b[i]))
            return false;
    return true;
}

size_t span_characters(struct span span)
{
    size_t count = 0;
    for (size_t i = 0; i < span.len; i++)
        count += !utf8_is_continuation(span.data[i]);
    return count;
}

bool span_equal(struct span a, struct span b)
{
    return a.len == b.len && (a.len == 0 || memcmp(a.data, b.data, a.len) == 0);
}

bool span_is(struct span span, const char *text)
{
    return span_equal(span, span_of(text));
}

bool span_is_fold(struct span span, const char *text)
{
    for (size_t i = 0; i < span.len; i++)
        if (!text[i] || ascii_lower(span.data[i]) != ascii_lower(text[i]))
            return false;
    return !text[span.len];
}

bool span_starts(struct span span, const char *prefix)
{
    const struct span wanted = span_of(prefix);
    return span.len >= wanted.len && span_equal((struct span){ span.data, wanted.len }, wanted);
}

bool span_starts_fold(struct span span, const char *prefix)
{
    const size_t len = strlen(prefix);
    return span.len >= len && same_fold(span.data, prefix, len);
}

bool span_ends_fold(struct span span, const char *suffix)
{
    const size_t len = strlen(suffix);
    return span.len >= len && span_starts_fold(span_skip(span, span.len - len), suffix);
}

bool span_in_fold(struct span span, const char *const *words, size_t count)
{
    const char first = ascii_lower((char)(span.len ? span.data[0] : '\0'));
    for (size_t i = 0; i < count; i++)
        if (ascii_lower(words[i][0]) == first && span_is_fold(span, words[i]))
            return true;
    return false;
}

const char *span_find(struct span span, const char *needle)
{
    /* memmem() first builds a table, which takes longer than most of our searches. It takes over where the first byte
     * proves common. */
    const size_t len = strlen(needle);
    for (int tries = 0; len && tries < QUICK_TRIES; tries++) {
        const char *first = span.len < len ? NULL : memchr(span.data, needle[0], span.len - len + 1);
        if (!first || memcmp(first, needle, len) == 0)
            return first;
        span = span_skip(span, (size_t)(first - span.data) + 1);
    }
    return span.len ? memmem(span.data, span.len, needle, len) : NULL;
}

const char *span_find_fold(struct span span, const char *needle)
{
    const size_t len = strlen(needle);
    for (size_t i = 0; i < span.len && len <= span.len - i; i++)
        if (same_fold(span.data + i, needle, len))
            return span.data + i;
    return NULL;
}

struct span span_trim(struct span span)
{
    while (span.len && ascii_is_space(span.data[span.len - 1]))
        span.len--;
    while (span.len && ascii_is_space(span.data[0]))
        span = span_skip(span, 1);
    return span;
}

/* How many leading bytes are none of the `separators`. */
static size_t length_before(struct span span, const char *separators)
{
    if (separators[0] && !separators[1]) {
        const char *found = span.len ? memchr(span.data, separators[0], span.len) : NULL;
        return found ? (size_t)(found - span.data) : span.len;
    }
    bool is_separator[256] = { false };
    for (; *separators; separators++)
        is_separator[(unsigned char)*separators] = true;
    size_t len = 0;
    while (len < span.len && !is_separator[(unsigned char)span.data[len]])
        len++;
    return len;
}

struct span span_cut(struct span *rest, const char *separators)
{
    const struct span head = { rest->len ? rest->data : "", length_before(*rest, separators) };
    *rest = span_skip(*rest, head.len + 1);
    return head;
}

bool span_to_int(struct span span, int64_t min, int64_t max, int64_t *out)
{
    const bool negative = span_starts(span, "-");
    const struct span digits = span_skip(span, negative);
    int64_t value = 0;
    for (size_t i = 0; i < digits.len; i++) {
        const int digit = digits.data[i] - '0';
        if (!ascii_is_digit(digits.data[i]) || value > (INT64_MAX - digit) / 10)
            return false;
        value = value * 10 + digit;
    }
    if (negative)
        value = -value;
    if (!digits.len || value < min || value > max)
        return false;
    *out = value;
    return true;
}

bool text_equal(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

bool text_list_has(struct text_list list, const char *text)
{
    for (size_t i = 0; i < list.count; i++)
        if (text_equal(list.items[i], text))
            return true;
    return false;
}
