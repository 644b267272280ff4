#include "app/core/encoding.h"

#include <assert.h>

#include "app/core/crypto.h"

#define ALPHANUMERICS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"

void hex_add(struct buf *out, struct span bytes)
{
    static const char digits[] = "0123456789abcdef";
    for (size_t i = 0; i < bytes.len; i++) {
        const unsigned char byte = (unsigned char)bytes.data[i];
        buf_add(out, (const char[]){ digits[byte >> 4], digits[byte & 0xF] }, 2);
    }
}

void base64_add(struct buf *out, struct span bytes, enum base64_style style)
{
    const char *digits = style == BASE64_URL ? ALPHANUMERICS "-_" : ALPHANUMERICS "+/";
    uint32_t bits = 0;
    unsigned held = 0;
    for (size_t i = 0; i < bytes.len; i++) {
        bits = bits << 8 | (unsigned char)bytes.data[i];
        for (held += 8; held >= 6; held -= 6)
            buf_add_char(out, digits[bits >> (held - 6) & 0x3F]);
    }
    if (held)
        buf_add_char(out, digits[bits << (6 - held) & 0x3F]);
    if (held && style == BASE64_STANDARD)
        buf_add_text(out, held == 2 ? "==" : "=");
}

static int base64_value(char c)
{
    if (ascii_is_letter(c))
        return c <= 'Z' ? c - 'A' : c - 'a' + 26;
    if (ascii_is_digit(c))
        return c - '0' + 52;
    return c == '+' || c == '-' ? 62 : c == '/' || c == '_' ? 63 : -1;
}

bool base64_read(struct buf *out, struct span text)
{
    for (int padding = 0; padding < 2 && text.len && text.data[text.len - 1] == '='; padding++)
        text.len--;
    uint32_t bits = 0;
    unsigned held = 0;
    for (size_t i = 0; i < text.len; i++) {
        const int value = base64_value(text.data[i]);
        if (value < 0)
            return false;
        bits = bits << 6 | (uint32_t)value;
        held += 6;
        if (held >= 8) {
            held -= 8;
            buf_add_char(out, (char)(bits >> held & 0xFF));
        }
    }
    return held < 6 && !(bits & ((1U << held) - 1)) && buf_status(out) == ST_OK;
}

const char *random_token(struct arena *arena, size_t size)
{
    char bytes[64];
    assert(size <= sizeof bytes);
    random_fill(bytes, size);
    struct buf token = buf_in(arena);
    base64_add(&token, (struct span){ bytes, size }, BASE64_URL);
    return buf_text(&token);
}
