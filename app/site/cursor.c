#include "app/site/cursor.h"

#include "app/core/crypto.h"

/* The time, the id, then a checksum of both that is seeded by the view, all in hexadecimal. */
enum { NUMBER_DIGITS = 16, CHECKED_DIGITS = 2 * NUMBER_DIGITS };

static void put_hex(char *at, size_t digits, uint64_t value)
{
    for (; digits; value >>= 4)
        at[--digits] = "0123456789abcdef"[value & 0xF];
}

/* A wrong digit gives some number, whose cursor then differs from the text. */
static int64_t read_hex(const char *at)
{
    uint64_t value = 0;
    for (size_t i = 0; i < NUMBER_DIGITS; i++)
        value = value << 4 | ((uint64_t)ascii_hex_value(at[i]) & 0xF);
    return (int64_t)value;
}

struct cursor cursor_make(struct view view, struct position position)
{
    struct cursor cursor = { { 0 } };
    put_hex(cursor.text, NUMBER_DIGITS, (uint64_t)position.published_at);
    put_hex(cursor.text + NUMBER_DIGITS, NUMBER_DIGITS, (uint64_t)position.id);
    const struct view_name name = view_name(view);
    const uint64_t checksum =
        hash_quick((struct span){ cursor.text, CHECKED_DIGITS }, hash_quick(span_of(name.text), 0));
    put_hex(cursor.text + CHECKED_DIGITS, CURSOR_LENGTH - CHECKED_DIGITS, checksum);
    return cursor;
}

enum status cursor_read(struct view view, const char *text, struct position *out)
{
    if (strlen(text) == CURSOR_LENGTH) {
        const struct position position = { read_hex(text), read_hex(text + NUMBER_DIGITS) };
        const unix_time latest = POSITION_START.published_at;
        const struct cursor expected = cursor_make(view, position);
        if (position.published_at >= -latest && position.published_at <= latest && text_equal(text, expected.text)) {
            *out = position;
            return ST_OK;
        }
    }
    return status_fail(ST_INVALID, "cursor is damaged, or belongs to another view; start again without it");
}
