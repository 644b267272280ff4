#include "jobs/parse/xml_escape.h"

#include "app/core/scan.h"
#include "app/core/utf8.h"
#include "jobs/parse/html_entity.h"

enum { BLOCK = 32 };

/* Of a fixed size and with no branches, so that the compiler checks many bytes at once. EF begins U+FFFE and U+FFFF. */
static bool block_is_plain(const char *block)
{
    unsigned char suspect = 0;
    for (size_t i = 0; i < BLOCK; i++) {
        const unsigned char c = (unsigned char)block[i];
        suspect |= (unsigned char)(((c < 0x20) & (c != '\t') & (c != '\n') & (c != '\r')) | (c == 0xEF));
    }
    return !suspect;
}

size_t xml_escape_allowed_prefix(struct span text)
{
    for (size_t start = 0; start < text.len; start += BLOCK) {
        if (start + BLOCK <= text.len && block_is_plain(text.data + start))
            continue;
        for (size_t i = start; i < start + BLOCK && i < text.len; i++) {
            int32_t rune = (unsigned char)text.data[i];
            if (rune == 0xEF)
                utf8_decode(span_skip(text, i), &rune);
            if (!utf8_suits_xml(rune))
                return i;
        }
    }
    return text.len;
}

void xml_escape_add_allowed(struct buf *out, struct span text)
{
    while (text.len) {
        buf_add_span(out, scan_take(&text, xml_escape_allowed_prefix(text)));
        if (ascii_is_space(scan_at(text, 0)))
            buf_add_char(out, ' ');
        scan_take(&text, scan_at(text, 0) == '\xEF' ? 3 : 1);
    }
}

static void add_rune(struct buf *out, int32_t rune)
{
    if (rune == '&')
        buf_add_text(out, "&amp;");
    else if (rune == '<')
        buf_add_text(out, "&lt;");
    else if (rune == '>')
        buf_add_text(out, "&gt;");
    else if (rune == '"')
        buf_add_text(out, "&quot;");
    else if (rune < 0x20 && ascii_is_space((char)rune))
        buf_add_char(out, ' ');
    else if (utf8_suits_xml(rune))
        utf8_add(out, rune);
}

/* The length of the commonest references, which are right as they are; else 0. */
static size_t predefined_length(struct span text)
{
    if (text.len >= 4 && (memcmp(text.data, "&lt;", 4) == 0 || memcmp(text.data, "&gt;", 4) == 0))
        return 4;
    if (text.len >= 5 && memcmp(text.data, "&amp;", 5) == 0)
        return 5;
    return text.len >= 6 && memcmp(text.data, "&quot;", 6) == 0 ? 6 : 0;
}

void xml_escape_add(struct buf *out, struct span text, bool is_value)
{
    enum { IN_TEXT = 1, IN_VALUE = 2, ALWAYS = 3 };
    static const unsigned char special[256] = {
        ['&'] = ALWAYS, ['<'] = ALWAYS, ['>'] = IN_TEXT, ['"'] = IN_VALUE, ['\n'] = IN_VALUE, ['\r'] = IN_VALUE,
    };
    const int place = is_value ? IN_VALUE : IN_TEXT;
    for (size_t i = 0; i < text.len;) {
        if (!(special[(unsigned char)text.data[i]] & place)) {
            i++;
            continue;
        }
        const size_t kept = predefined_length(span_skip(text, i));
        if (kept) {
            i += kept;
            continue;
        }
        buf_add_span(out, scan_take(&text, i));
        struct html_entity entity = html_entity_read(text);
        if (!entity.len || text.data[entity.len - 1] != ';')
            entity = (struct html_entity){ 1, { text.data[0] } };
        add_rune(out, entity.runes[0]);
        add_rune(out, entity.runes[1]);
        scan_take(&text, entity.len);
        i = 0;
    }
    buf_add_span(out, text);
}

void xml_escape_add_literal(struct buf *out, struct span text)
{
    /* With what was written before, these could spell "]]>". */
    while (scan_at(text, 0) == ']' || scan_at(text, 0) == '>')
        add_rune(out, scan_take(&text, 1).data[0]);
    while (text.len) {
        struct span piece = scan_take(&text, scan_offset_of_char(text, '&'));
        while (piece.len) {
            buf_add_span(out, scan_take(&piece, scan_offset_of_char(piece, '<')));
            if (scan_char(&piece, '<'))
                buf_add_text(out, "&lt;");
        }
        if (scan_char(&text, '&'))
            buf_add_text(out, "&amp;");
    }
}
