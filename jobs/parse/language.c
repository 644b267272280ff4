#include "jobs/parse/language.h"

#include <unicode/uloc.h>

#include "app/core/buf.h"
#include "app/core/scan.h"

enum { LONGEST_TAG = sizeof "cmn-Hant-419" };

/* News sitemaps may use three-letter codes, such as "eng", for languages that have two-letter ones. */
static void add_language(struct buf *out, struct span code)
{
    char given[4] = { 0 };
    for (size_t i = 0; i < code.len; i++)
        given[i] = ascii_lower(code.data[i]);
    char shortest[ULOC_LANG_CAPACITY] = { 0 };
    UErrorCode error = U_ZERO_ERROR;
    const bool shortened = code.len == 3 && uloc_getLanguage(given, shortest, sizeof shortest, &error) == 2;
    buf_add_text(out, shortened ? shortest : given);
}

static void add_subtag(struct buf *out, struct span subtag, size_t capitals)
{
    buf_add_char(out, '-');
    for (size_t i = 0; i < subtag.len; i++)
        buf_add_char(out, (char)(i < capitals ? ascii_upper(subtag.data[i]) : ascii_lower(subtag.data[i])));
}

const char *language_tag(struct arena *arena, struct span text)
{
    text = span_trim(text);
    const struct span code = scan_while(&text, ascii_is_letter);
    if (code.len < 2 || code.len > 3 || span_is_fold(code, "und") || (text.len && !strchr("-_,; ", text.data[0])))
        return NULL;
    char storage[LONGEST_TAG];
    struct buf tag = buf_over(storage, sizeof storage);
    add_language(&tag, code);
    for (bool has_script = false; scan_char(&text, '-') || scan_char(&text, '_'); has_script = true) {
        const struct span subtag = scan_while(&text, ascii_is_alnum);
        if (subtag.len == 2 || (subtag.len == 3 && ascii_is_digit(subtag.data[0])))
            add_subtag(&tag, subtag, 2);
        if (subtag.len != 4 || has_script)
            break;
        add_subtag(&tag, subtag, 1);
    }
    return span_dup(arena, buf_span(&tag));
}

bool language_is_among(const char *tag, const char *languages)
{
    for (struct span rest = span_of(languages); tag && rest.len;) {
        const struct span language = span_cut(&rest, " ");
        if (strncmp(tag, language.data, language.len) == 0 && (!tag[language.len] || tag[language.len] == '-'))
            return true;
    }
    return false;
}
