/* utf8.h - Unicode text: checking it, and making a stranger's fit to store and show. */
#ifndef TIDINGS_CORE_UTF8_H
#define TIDINGS_CORE_UTF8_H

#include "app/core/buf.h"

enum { UTF8_REPLACEMENT = 0xFFFD };

/* The length of the well-formed character that `text` starts with, or 0. It is stored in *rune. */
size_t utf8_decode(struct span text, int32_t *rune);

/* How many leading bytes are well-formed. */
size_t utf8_valid_prefix(struct span text);

static inline bool utf8_is_valid(struct span text)
{
    return utf8_valid_prefix(text) == text.len;
}

static inline bool utf8_suits_xml(int32_t rune)
{
    return rune < 0x20 ? rune == '\t' || rune == '\n' || rune == '\r' : rune != 0xFFFE && rune != 0xFFFF;
}

/* A surrogate or a number outside Unicode becomes U+FFFD. */
void utf8_add(struct buf *out, int32_t rune);

/* The character that a byte stands for in Windows-1252, which is what text labelled Latin-1 really is. */
int32_t utf8_from_windows_1252(unsigned char byte);

/* Copies `text`, reading each byte that is not UTF-8 as Windows-1252. */
void utf8_add_mended(struct buf *out, struct span text);

/* One line of well-formed NFC text: every run of white space is one space and none is at either end; control
 * characters and direction overrides, which would act on the text around it, are gone. Past `max_chars` characters
 * it is cut, at a word where there is one, and ends in an ellipsis. NULL if nothing is left. */
const char *utf8_line(struct arena *arena, struct span text, size_t max_chars);

#endif
