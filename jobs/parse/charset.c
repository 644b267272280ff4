#include "jobs/parse/charset.h"

#include <iconv.h>

#include "app/core/scan.h"
#include "app/core/utf8.h"
#include "jobs/parse/charset_label.h"

enum {
    MOST_GROWTH = 3,     /* no byte of any encoding takes more than this in UTF-8 */
    ERRORS_ONE_IN = 20,  /* a label that fails on more of the non-ASCII bytes than this is wrong */
    FEWEST_TO_GUESS = 8, /* non-ASCII bytes */
};

/* A run is a stretch of non-ASCII bytes. */
struct census {
    size_t utf8_runs;
    size_t other_runs;
    size_t other_bytes;
};

static bool is_not_ascii(char c)
{
    return !scan_is_ascii(c);
}

/* Appends `bytes` as UTF-8 and returns how many could not be read. Those are skipped `unit` at a time. */
static size_t add_converted(struct buf *out, iconv_t converter, struct span bytes, size_t unit)
{
    size_t errors = 0;
    char *end = buf_reserve(out, MOST_GROWTH * (bytes.len + 2));
    if (!end)
        return 0;
    size_t room = out->capacity - out->len - 1;
    while (bytes.len) {
        char *from = (char *)bytes.data; /* iconv() does not write to it */
        size_t left = bytes.len;
        const bool failed = iconv(converter, &from, &left, &end, &room) == (size_t)-1;
        bytes = span_skip(bytes, bytes.len - left + (failed ? unit : 0));
        errors += failed;
    }
    iconv(converter, NULL, NULL, &end, &room); /* a letter may be held back, awaiting its accent */
    out->len = (size_t)(end - out->data);
    return errors;
}

static size_t count_utf8_bytes(struct span run)
{
    size_t count = 0;
    while (run.len) {
        const size_t valid = utf8_valid_prefix(run);
        count += valid;
        run = span_skip(run, valid + 1);
    }
    return count;
}

/* UTF-8 that a byte limit cut in the middle of a character. E2 80 begins the dashes and quotation marks. */
static bool is_damaged_utf8(struct span run)
{
    return 2 * count_utf8_bytes(run) > run.len || span_is(run, "\xE2\x80");
}

static void add_well_formed(struct buf *out, struct span text)
{
    while (text.len) {
        buf_add_span(out, scan_take(&text, utf8_valid_prefix(text)));
        scan_take(&text, 1);
    }
}

static void add_mixed(struct buf *out, iconv_t converter, struct span bytes)
{
    while (bytes.len) {
        buf_add_span(out, scan_while(&bytes, scan_is_ascii));
        const struct span run = scan_while(&bytes, is_not_ascii);
        if (is_damaged_utf8(run))
            add_well_formed(out, run);
        else
            add_converted(out, converter, run, 1);
    }
}

static struct census take_census(struct span bytes)
{
    struct census census = { 0 };
    for (scan_while(&bytes, scan_is_ascii); bytes.len; scan_while(&bytes, scan_is_ascii)) {
        const struct span run = scan_while(&bytes, is_not_ascii);
        const size_t valid = utf8_valid_prefix(run);
        /* Legacy text is UTF-8 by chance for a character or two, hardly ever for long. */
        if (valid == run.len || (valid >= 12 && valid + 3 >= run.len)) {
            census.utf8_runs++;
        } else {
            census.other_runs++;
            census.other_bytes += run.len;
        }
    }
    return census;
}

/* Replaces the contents of `out`. Returns how many bytes could not be read: SIZE_MAX if `name` is no encoding. */
static size_t convert(struct buf *out, const char *name, struct span bytes, size_t unit, bool mixed)
{
    if (!name)
        return SIZE_MAX;
    iconv_t converter = iconv_open("UTF-8", name);
    if ((intptr_t)converter == -1)
        return SIZE_MAX;
    size_t errors = 0;
    out->len = 0;
    if (mixed)
        add_mixed(out, converter, bytes);
    else
        errors = add_converted(out, converter, bytes, unit);
    iconv_close(converter);
    return errors;
}

static void convert_legacy(struct buf *out, struct span bytes, const char *header, const char *declared)
{
    const struct census census = take_census(bytes);
    const bool mostly_utf8 = census.utf8_runs >= census.other_runs;
    const size_t tolerated = census.other_bytes / ERRORS_ONE_IN;

    /* Latin-1 is what servers and templates say when nobody has told them, so it comes last. */
    const char *const labels[] = { header, declared };
    bool said_western = false;
    for (size_t i = 0; i < COUNT_OF(labels); i++) {
        if (text_equal(labels[i], CHARSET_WESTERN))
            said_western = true;
        else if (convert(out, labels[i], bytes, 1, mostly_utf8) <= tolerated)
            return;
    }
    /* Accented letters stand alone; in other scripts whole words are not ASCII. */
    const bool other_script = census.other_bytes >= 3 * census.other_runs;
    const bool worth_guessing =
        !mostly_utf8 && census.other_bytes >= FEWEST_TO_GUESS && (other_script || !said_western);
    const char *guess = worth_guessing ? charset_label_guess(bytes) : NULL;
    if (!text_equal(guess, CHARSET_WESTERN) && convert(out, guess, bytes, 1, false) <= tolerated)
        return;
    if (convert(out, CHARSET_WESTERN, bytes, 1, true) == SIZE_MAX) {
        out->len = 0;
        utf8_add_mended(out, bytes);
    }
}

/* UTF-16 and UTF-32 show in their mark, or in the zero bytes of their first ASCII characters. */
static const char *wide_encoding(struct span bytes)
{
    if (bytes.len < 4)
        return NULL;
    const char *b = bytes.data;
    if (b[0] && !b[2] && !b[3] && (!b[1] || span_starts(bytes, "\xFF\xFE")))
        return "UTF-32LE";
    if (!b[0] && !b[1] && b[3] && (!b[2] || b[2] == '\xFE'))
        return "UTF-32BE";
    if (span_starts(bytes, "\xFF\xFE") || (b[0] && !b[1] && b[2] && !b[3]))
        return "UTF-16LE";
    if (span_starts(bytes, "\xFE\xFF") || (!b[0] && b[1] && !b[2] && b[3]))
        return "UTF-16BE";
    return NULL;
}

static struct span without_marks(struct span text)
{
    while (span_starts(text, "\xEF\xBB\xBF"))
        text = span_skip(text, 3);
    return text;
}

/* The ISO 2022 encodings use only ASCII bytes, so they pass for UTF-8. */
static const char *escaped_encoding(struct span bytes, const char *content_type)
{
    if (scan_offset_of_char(bytes, '\x1B') == bytes.len)
        return NULL;
    const char *const labels[] = { charset_label_of_header(content_type), charset_label_of_document(bytes) };
    struct span rest = bytes;
    scan_while(&rest, scan_is_ascii);
    for (size_t i = 0; i < COUNT_OF(labels) && !rest.len; i++)
        if (span_starts(span_of(labels[i]), "ISO-2022"))
            return labels[i];
    return NULL;
}

enum status charset_decode(struct arena *arena, struct span bytes, const char *content_type, struct span *out)
{
    const char *wide = wide_encoding(bytes);
    const char *certain = wide ? wide : escaped_encoding(bytes, content_type);
    if (!certain) {
        *out = bytes = without_marks(bytes);
        if (utf8_is_valid(bytes))
            return ST_OK;
    }

    struct buf text = buf_on_heap(SIZE_MAX);
    const size_t unit = !wide ? 1 : span_starts(span_of(wide), "UTF-16") ? 2 : 4;
    if (convert(&text, certain, bytes, unit, false) == SIZE_MAX)
        convert_legacy(&text, bytes, charset_label_of_header(content_type), charset_label_of_document(bytes));
    const struct span result = without_marks(buf_span(&text));
    const char *copy = span_dup(arena, result);
    *out = (struct span){ copy ? copy : "", copy ? result.len : 0 };
    const enum status st = buf_status(&text);
    buf_free(&text);
    return st == ST_OK ? arena_status(arena) : st;
}
