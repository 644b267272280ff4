#include "jobs/parse/html_text.h"

#include "app/core/scan.h"
#include "app/core/utf8.h"
#include "jobs/parse/html_entity.h"
#include "jobs/parse/html_scan.h"

enum {
    BYTES_PER_CHAR = 4,
    SPARE_BYTES = 400,   /* for what utf8_line() drops */
    END_TAG_REACH = 512, /* how far to look for the end tag that shows an unknown word to be an element */
};

bool html_text_is_inline(GumboTag tag)
{
    /* clang-format off */
    switch (tag) {
    case GUMBO_TAG_A: case GUMBO_TAG_ABBR: case GUMBO_TAG_ACRONYM: case GUMBO_TAG_B: case GUMBO_TAG_BDI:
    case GUMBO_TAG_BDO: case GUMBO_TAG_BIG: case GUMBO_TAG_CITE: case GUMBO_TAG_CODE: case GUMBO_TAG_DEL:
    case GUMBO_TAG_DFN: case GUMBO_TAG_EM: case GUMBO_TAG_FONT: case GUMBO_TAG_I: case GUMBO_TAG_INS:
    case GUMBO_TAG_KBD: case GUMBO_TAG_MARK: case GUMBO_TAG_NOBR: case GUMBO_TAG_Q: case GUMBO_TAG_RB:
    case GUMBO_TAG_RP: case GUMBO_TAG_RT: case GUMBO_TAG_RUBY: case GUMBO_TAG_S: case GUMBO_TAG_SAMP:
    case GUMBO_TAG_SMALL: case GUMBO_TAG_SPAN: case GUMBO_TAG_STRIKE: case GUMBO_TAG_STRONG: case GUMBO_TAG_SUB:
    case GUMBO_TAG_SUP: case GUMBO_TAG_TIME: case GUMBO_TAG_TT: case GUMBO_TAG_U: case GUMBO_TAG_VAR:
    case GUMBO_TAG_WBR: case GUMBO_TAG_UNKNOWN:
        return true;
    default:
        return false;
    }
    /* clang-format on */
}

/* Elements whose words are not part of the article: fallbacks, controls, drawings and reading aids. */
static bool is_aside(GumboTag tag)
{
    /* clang-format off */
    switch (tag) {
    case GUMBO_TAG_AUDIO: case GUMBO_TAG_BUTTON: case GUMBO_TAG_FIGCAPTION: case GUMBO_TAG_HEAD: case GUMBO_TAG_IFRAME:
    case GUMBO_TAG_NOSCRIPT: case GUMBO_TAG_OBJECT: case GUMBO_TAG_RP: case GUMBO_TAG_RT: case GUMBO_TAG_SELECT:
    case GUMBO_TAG_SVG: case GUMBO_TAG_TEMPLATE: case GUMBO_TAG_VIDEO:
        return true;
    default:
        return false;
    }
    /* clang-format on */
}

/* "<Parasite> wins again" and "vector<int>" only look like tags, and so does "a<b" with no ">" after it. */
static bool is_really_text(const struct html_token *token, struct span rest)
{
    if (token->kind != HTML_START || span_find(token->attributes, "="))
        return false;
    if (!span_ends_fold(token->source, ">"))
        return token->tag == GUMBO_TAG_UNKNOWN || token->attributes.len > strlen(" class");
    if (token->tag != GUMBO_TAG_UNKNOWN || span_ends_fold(token->attributes, "/") || span_find(token->name, ":") ||
        span_is_fold(token->name, "picture"))
        return false;
    for (rest = scan_head(rest, END_TAG_REACH); rest.len;) {
        scan_past(&rest, "</");
        if (scan_same_fold(scan_head(rest, token->name.len), token->name))
            return false;
    }
    return true;
}

static void add_space(struct buf *out)
{
    if (out->len && out->data[out->len - 1] != ' ')
        buf_add_char(out, ' ');
}

/* Drops each line's indentation at once, so that it does not count towards `enough`. */
static void add_words(struct buf *out, struct span text, size_t enough)
{
    while (text.len && out->len < enough && out->status == ST_OK) {
        if (scan_while(&text, ascii_is_space).len)
            add_space(out);
        size_t len = scan_offset_of_char(scan_head(text, enough), '\n');
        /* A long line is taken in pieces, but not cut inside a reference. */
        const char *mark = len == enough ? memrchr(text.data + len / 2, '&', len - len / 2) : NULL;
        len = mark ? (size_t)(mark - text.data) : len;
        html_entity_add_decoded(out, scan_take(&text, len));
    }
}

/* Blogs replace an emoji with a picture of it, and keep the character as the picture's `alt`. */
static void add_emoji(struct buf *out, const struct html_token *image)
{
    const struct span classes = html_scan_value(image, "class");
    if (scan_has_word(classes, span_of("wp-smiley")) || scan_has_word(classes, span_of("emoji")))
        html_entity_add_decoded(out, html_scan_value(image, "alt"));
    else
        add_space(out);
}

/* False, with nothing skipped, if the element never ends. */
static bool skip_element(struct span *html, GumboTag tag)
{
    struct span rest = *html;
    for (struct html_token token; html_scan_token(&rest, &token);) {
        if (token.kind == HTML_END && token.tag == tag) {
            *html = rest;
            return true;
        }
    }
    return false;
}

static void add_visible(struct buf *out, struct span html, size_t enough, bool with_captions)
{
    bool skips_asides = true; /* until one is left open: each search would then read to the end */
    struct html_token token;
    while (out->len < enough && html_scan_token(&html, &token)) {
        if (token.kind == HTML_TEXT || is_really_text(&token, html)) {
            add_words(out, token.source, enough);
        } else if (token.tag == GUMBO_TAG_IMG) {
            add_emoji(out, &token);
        } else {
            if (!html_text_is_inline(token.tag))
                add_space(out);
            if (skips_asides && token.kind == HTML_START && is_aside(token.tag) &&
                !span_ends_fold(token.attributes, "/") && !(with_captions && token.tag == GUMBO_TAG_FIGCAPTION))
                skips_asides = skip_element(&html, token.tag);
        }
    }
}

/* Whether `text` holds an HTML end tag, a line break, or a start tag with an attribute. */
static bool html_text_has_markup(struct span text)
{
    struct html_token token;
    while (html_scan_token(&text, &token)) {
        if (token.tag != GUMBO_TAG_UNKNOWN &&
            (token.kind == HTML_END || token.tag == GUMBO_TAG_BR || span_find(token.attributes, "=")))
            return true;
    }
    return false;
}

struct span html_text_unwrap(struct arena *arena, struct span html)
{
    if (scan_offset_of_char(html, '<') < html.len || !span_find(html, "&lt;"))
        return html;
    const struct span inner = html_entity_decode(arena, html);
    return html_text_has_markup(inner) ? inner : html;
}

/* Escaping a section's marks along with its text is a common slip. */
static struct span without_cdata_marks(struct span text)
{
    text = span_trim(text);
    if (span_starts(text, "<![CDATA[") && span_ends_fold(text, "]]>")) {
        text.len -= strlen("]]>");
        return span_skip(text, strlen("<![CDATA["));
    }
    return text;
}

const char *html_text_line(struct arena *arena, struct span text, enum text_kind kind, size_t max_chars)
{
    if (kind == TEXT_PLAIN)
        return utf8_line(arena, text, max_chars);

    const size_t enough = max_chars < text.len ? max_chars * BYTES_PER_CHAR + SPARE_BYTES : SIZE_MAX;
    struct buf words = buf_in(arena);
    buf_reserve(&words, text.len < enough ? text.len : enough);
    text = without_cdata_marks(text);
    if (kind == TEXT_UNSURE && !html_text_has_markup(text)) {
        add_words(&words, text, enough);
    } else {
        add_visible(&words, text, enough, false);
        if (!words.len)
            add_visible(&words, text, enough, true);
    }
    /* What still reads "&nbsp;" or "&#8217;" was escaped twice far more often than it was meant. */
    return utf8_line(arena, html_entity_decode(arena, buf_span(&words)), max_chars);
}
