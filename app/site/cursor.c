#include "app/site/cursor.h"

#include "app/core/crypto.h"
#include "app/core/encoding.h"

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
    return cursor_refuse();
}

enum status cursor_refuse(void)
{
    return status_fail(ST_INVALID, "cursor is damaged, or belongs to another view; start again without it");
}

enum { CHECK_BYTES = 4, MORE_BIT = 0x80 };

/* Each is its difference from the one before, with the sign in the lowest bit, seven bits to a byte. */
const char *cursor_pack(struct arena *arena, const char *scope, struct int_list numbers)
{
    struct buf bytes = buf_in(arena);
    for (size_t i = 0; i < numbers.count; i++) {
        const uint64_t step = (uint64_t)numbers.items[i] - (i ? (uint64_t)numbers.items[i - 1] : 0);
        uint64_t rest = step << 1 ^ (0 - (step >> 63));
        for (; rest >= MORE_BIT; rest >>= 7)
            buf_add_char(&bytes, (char)(rest % MORE_BIT + MORE_BIT));
        buf_add_char(&bytes, (char)rest);
    }
    uint64_t checksum = hash_quick(buf_span(&bytes), hash_quick(span_of(scope), 0));
    for (int i = 0; i < CHECK_BYTES; i++, checksum >>= 8)
        buf_add_char(&bytes, (char)(checksum & 0xFF));
    struct buf text = buf_in(arena);
    base64_add(&text, buf_span(&bytes), BASE64_URL);
    return buf_text(&text);
}

enum status cursor_unpack(struct arena *arena, const char *scope, const char *text, struct int_list *out)
{
    struct buf bytes = buf_in(arena);
    if (!base64_read(&bytes, span_of(text)) || bytes.len < CHECK_BYTES)
        return cursor_refuse();
    int64_t *numbers = arena_alloc_array(arena, bytes.len, sizeof *numbers);
    *out = (struct int_list){ numbers, 0 };
    uint64_t coded = 0;
    uint64_t number = 0;
    for (size_t i = 0, shift = 0; numbers && i < bytes.len - CHECK_BYTES; i++) {
        const uint64_t byte = (unsigned char)bytes.data[i];
        coded |= byte % MORE_BIT << shift % 64;
        shift += 7;
        if (byte < MORE_BIT) {
            number += coded >> 1 ^ (0 - (coded & 1));
            numbers[out->count++] = (int64_t)number;
            coded = shift = 0;
        }
    }
    const char *expected = cursor_pack(arena, scope, *out);
    return !expected ? arena_status(arena) : text_equal(text, expected) ? ST_OK : cursor_refuse();
}
