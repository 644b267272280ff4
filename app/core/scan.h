/* scan.h - small steps over a span, which all the parsers take. */
#ifndef TIDINGS_CORE_SCAN_H
#define TIDINGS_CORE_SCAN_H

#include "app/core/text.h"

/* Whether `span` is one of the words of an array, in any letter case. */
#define SPAN_IN(span, words) span_in_fold((span), (words), COUNT_OF(words))

/* The byte at `index`, or NUL past the end. */
static inline char scan_at(struct span text, size_t index)
{
    return (char)(index < text.len ? text.data[index] : '\0');
}

/* The first `count` bytes, or all if there are fewer. */
static inline struct span scan_head(struct span text, size_t count)
{
    return (struct span){ text.data, count < text.len ? count : text.len };
}

/* Returns the first `count` bytes and leaves the others in *rest. */
static inline struct span scan_take(struct span *rest, size_t count)
{
    const struct span head = scan_head(*rest, count);
    if (head.len) /* an empty span may have no data */
        *rest = (struct span){ rest->data + head.len, rest->len - head.len };
    return head;
}

static inline struct span scan_while(struct span *rest, bool (*wanted)(char))
{
    size_t count = 0;
    while (count < rest->len && wanted(rest->data[count]))
        count++;
    return scan_take(rest, count);
}

/* Steps over `c` if it comes next. */
static inline bool scan_char(struct span *rest, char c)
{
    return scan_at(*rest, 0) == c && scan_take(rest, 1).len;
}

/* How many bytes come before `c` or `needle`: all of them if it does not occur. */
static inline size_t scan_offset_of_char(struct span text, char c)
{
    const char *found = text.len ? memchr(text.data, c, text.len) : NULL;
    return found ? (size_t)(found - text.data) : text.len;
}

static inline size_t scan_offset_of(struct span text, const char *needle)
{
    const char *found = span_find(text, needle);
    return found ? (size_t)(found - text.data) : text.len;
}

/* Returns what comes before `needle`, and leaves what follows it in *rest. */
static inline struct span scan_past(struct span *rest, const char *needle)
{
    const struct span head = scan_take(rest, scan_offset_of(*rest, needle));
    scan_take(rest, strlen(needle));
    return head;
}

static inline bool scan_same_fold(struct span a, struct span b)
{
    if (a.len != b.len)
        return false;
    for (size_t i = 0; i < a.len; i++)
        if (ascii_lower(a.data[i]) != ascii_lower(b.data[i]))
            return false;
    return true;
}

/* Whether a list of words apart by white space, such as an HTML `class`, holds `word` in any letter case. */
static inline bool scan_has_word(struct span list, struct span word)
{
    while (list.len) {
        size_t len = 0;
        while (len < list.len && !ascii_is_space(list.data[len]))
            len++;
        if (len && scan_same_fold(scan_head(list, len), word))
            return true;
        scan_take(&list, len + 1);
    }
    return false;
}

/* A signed big-endian number of any width. */
static inline int64_t scan_big_endian(const char *bytes, size_t len)
{
    uint64_t value = len && (bytes[0] & 0x80) ? UINT64_MAX : 0;
    for (size_t i = 0; i < len; i++)
        value = value << 8 | (unsigned char)bytes[i];
    return (int64_t)value;
}

static inline bool scan_is_ascii(char c)
{
    return (unsigned char)c < 0x80;
}

/* Whether any of the `needles` occurs in `text`, in exactly that letter case. */
static inline bool scan_has_any(struct span text, const char *const *needles, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (span_find(text, needles[i]))
            return true;
    return false;
}

#endif
