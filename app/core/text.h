/* text.h - comparing, splitting and reading strings, the same in every locale.
 *
 * Text is NUL-terminated UTF-8, and NULL means absent. A span is a view of bytes that someone else owns, and need
 * not end in a NUL. "fold" ignores the case of ASCII letters. */
#ifndef TIDINGS_CORE_TEXT_H
#define TIDINGS_CORE_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "app/core/arena.h"

struct span {
    const char *data;
    size_t len;
};

struct text_list {
    const char *const *items;
    size_t count;
};

/* For "%.*s". */
#define SPAN_ARG(span) (int)(span).len, (span).data

static inline bool ascii_is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline bool ascii_is_letter(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

static inline bool ascii_is_alnum(char c)
{
    return ascii_is_letter(c) || ascii_is_digit(c);
}

static inline bool ascii_is_space(char c)
{
    return c == ' ' || (c >= '\t' && c <= '\r');
}

static inline char ascii_lower(char c)
{
    return (char)(c >= 'A' && c <= 'Z' ? c + ('a' - 'A') : c);
}

static inline char ascii_upper(char c)
{
    return (char)(c >= 'a' && c <= 'z' ? c - ('a' - 'A') : c);
}

/* -1 if `c` is no hexadecimal digit. */
static inline int ascii_hex_value(char c)
{
    if (ascii_is_digit(c))
        return c - '0';
    const char lower = ascii_lower(c);
    return lower >= 'a' && lower <= 'f' ? lower - 'a' + 10 : -1;
}

/* Whether the byte is inside a character, after its first. */
static inline bool utf8_is_continuation(char byte)
{
    return ((unsigned char)byte & 0xC0) == 0x80;
}

/* NULL gives the empty span. */
static inline struct span span_of(const char *text)
{
    return text ? (struct span){ text, strlen(text) } : (struct span){ "", 0 };
}

/* What follows the first `count` bytes; empty if there are no more. */
static inline struct span span_skip(struct span span, size_t count)
{
    return count < span.len ? (struct span){ span.data + count, span.len - count } : (struct span){ "", 0 };
}

static inline char *span_dup(struct arena *arena, struct span span)
{
    return arena_copy(arena, span.data, span.len);
}

char *span_dup_lower(struct arena *arena, struct span span);

/* How many characters it has. It must be UTF-8. */
size_t span_characters(struct span span);

bool span_equal(struct span a, struct span b);
bool span_is(struct span span, const char *text);
bool span_is_fold(struct span span, const char *text);
bool span_starts(struct span span, const char *prefix);
bool span_starts_fold(struct span span, const char *prefix);
bool span_ends_fold(struct span span, const char *suffix);
bool span_in_fold(struct span span, const char *const *words, size_t count);

/* Where `needle` first occurs, or NULL. */
const char *span_find(struct span span, const char *needle);
const char *span_find_fold(struct span span, const char *needle);

/* Without ASCII white space at either end. */
struct span span_trim(struct span span);

/* Returns what comes before the first of the `separators`, and leaves what follows it in *rest. With no separator
 * it returns everything: `while (rest.len) { struct span field = span_cut(&rest, ","); ... }`. */
struct span span_cut(struct span *rest, const char *separators);

/* A whole decimal number from `min` to `max`, and nothing else: no spaces, no plus sign. */
bool span_to_int(struct span span, int64_t min, int64_t max, int64_t *out);

static inline bool text_is_empty(const char *text)
{
    return !text || !*text;
}

static inline const char *plural(size_t count)
{
    return count == 1 ? "" : "s";
}

/* Two absent strings are equal. */
bool text_equal(const char *a, const char *b);

bool text_list_has(struct text_list list, const char *text);

#endif
