#include "jobs/notify/mime.h"

#include "app/core/encoding.h"

enum { LONGEST_PLAIN = 68, BYTES_A_WORD = 39, LONGEST_LINE = 76 };

/* "=?" would be read as the start of an encoded word, and outer spaces would be lost. */
static bool is_plain(struct span text, const char *forbidden)
{
    for (size_t i = 0; i < text.len; i++)
        if (text.data[i] < ' ' || text.data[i] > '~' || strchr(forbidden, text.data[i]))
            return false;
    return text.len <= LONGEST_PLAIN && !span_find(text, "=?") && span_trim(text).len == text.len;
}

/* RFC 2047: a word on each line, and no character split between two. */
static void add_encoded_words(struct buf *out, struct span text)
{
    while (text.len) {
        size_t len = text.len < BYTES_A_WORD ? text.len : BYTES_A_WORD;
        while (len > 1 && len < text.len && utf8_is_continuation(text.data[len]))
            len--;
        buf_add_text(out, "=?UTF-8?B?");
        base64_add(out, (struct span){ text.data, len }, BASE64_STANDARD);
        text = span_skip(text, len);
        buf_add_text(out, text.len ? "?=\r\n " : "?=");
    }
}

void mime_add_text_header(struct buf *out, const char *name, const char *text)
{
    buf_add_text(out, name);
    buf_add_text(out, ": ");
    if (is_plain(span_of(text), ""))
        buf_add_text(out, text);
    else
        add_encoded_words(out, span_of(text));
    buf_add_text(out, "\r\n");
}

void mime_add_mailbox_header(struct buf *out, const char *name, const struct mailbox *mailbox)
{
    buf_printf(out, "%s: ", name);
    if (!mailbox->name) {
        buf_printf(out, "%s\r\n", mailbox->address);
    } else if (is_plain(span_of(mailbox->name), "\"\\")) {
        buf_printf(out, "\"%s\" <%s>\r\n", mailbox->name, mailbox->address);
    } else {
        add_encoded_words(out, span_of(mailbox->name));
        buf_printf(out, "\r\n <%s>\r\n", mailbox->address);
    }
}

void mime_add_body(struct buf *out, struct span text)
{
    static const char digits[] = "0123456789ABCDEF";
    char *const start = buf_reserve(out, 4 * text.len);
    if (!start)
        return;
    char *at = start;
    const char *line = at;
    for (size_t i = 0; i < text.len; i++) {
        const unsigned char byte = (unsigned char)text.data[i];
        if (byte == '\n' || at - line > LONGEST_LINE - 4) {
            at = byte == '\n' ? mempcpy(at, "\r\n", 2) : mempcpy(at, "=\r\n", 3);
            line = at;
            if (byte == '\n')
                continue;
        }
        const bool is_inner_space = byte == ' ' && i + 1 < text.len && text.data[i + 1] != '\n';
        if ((byte > ' ' && byte <= '~' && byte != '=') || is_inner_space)
            *at++ = (char)byte;
        else
            at = mempcpy(at, (const char[]){ '=', digits[byte >> 4], digits[byte & 0xF] }, 3);
    }
    out->len += (size_t)(at - start);
}
