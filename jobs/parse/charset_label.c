#include "jobs/parse/charset_label.h"

#include <unicode/ucsdet.h>

#include "app/core/buf.h"
#include "app/core/scan.h"
#include "jobs/parse/html_scan.h"

enum {
    LONGEST_LABEL = 32,
    DECLARATION_REACH = 4096,
    SAMPLE_SIZE = 8000,
    LEAST_CONFIDENCE = 25, /* of 100 */
};

/* Labels are compared in lower case, without punctuation. */
static const struct {
    const char *name;
    const char *labels;
} encodings[] = {
    { CHARSET_WESTERN, "windows1252 cp1252 xcp1252 iso88591 latin1 l1 ascii usascii ansi" },
    { "CP1250", "windows1250 cp1250 xcp1250 win1250" },
    { "CP1251", "windows1251 cp1251 xcp1251 win1251" },
    { "CP1253", "windows1253 cp1253" },
    { "CP1254", "windows1254 cp1254 iso88599 latin5" },
    { "CP1255", "windows1255 cp1255" },
    { "CP1256", "windows1256 cp1256" },
    { "CP1257", "windows1257 cp1257" },
    { "CP1258", "windows1258 cp1258" },
    { "CP874", "windows874 cp874 dos874 tis620 iso885911" },
    { "ISO-8859-2", "iso88592 latin2 l2" },
    { "ISO-8859-3", "iso88593 latin3" },
    { "ISO-8859-4", "iso88594 latin4" },
    { "ISO-8859-5", "iso88595 cyrillic" },
    { "ISO-8859-6", "iso88596 arabic" },
    { "ISO-8859-7", "iso88597 greek" },
    { "ISO-8859-8", "iso88598 iso88598i hebrew" },
    { "ISO-8859-10", "iso885910 latin6" },
    { "ISO-8859-13", "iso885913" },
    { "ISO-8859-14", "iso885914" },
    { "ISO-8859-15", "iso885915 latin9" },
    { "ISO-8859-16", "iso885916" },
    { "KOI8-R", "koi8r koi8 koi" },
    { "KOI8-U", "koi8u koi8ru" },
    { "CP866", "ibm866 cp866 866" },
    { "IBM855", "ibm855 cp855" },
    { "MACINTOSH", "macintosh mac macroman xmacroman" },
    { "MAC-CYRILLIC", "maccyrillic xmaccyrillic xmacukrainian" },
    { "GB18030", "gb18030 gbk xgbk gb2312 gb231280 cp936 euccn chinese" },
    { "BIG5-HKSCS", "big5hkscs" },
    { "BIG5", "big5 cnbig5 xxbig5 cp950" },
    { "EUC-TW", "euctw" },
    { "CP932", "shiftjis sjis xsjis mskanji ms932 cp932 windows31j" },
    { "EUC-JP-MS", "eucjp xeucjp" },
    { "ISO-2022-JP-3", "iso2022jp csiso2022jp" },
    { "CP949", "euckr cp949 windows949 ksc5601 ksc56011987 korean uhc" },
    { "ISO-2022-KR", "iso2022kr" },
};

static const char *name_for(struct span label)
{
    char storage[LONGEST_LABEL];
    struct buf key = buf_over(storage, sizeof storage);
    for (size_t i = 0; i < label.len; i++)
        if (ascii_is_alnum(label.data[i]))
            buf_add_char(&key, label.data[i]);
    const char *word = buf_text(&key);
    for (size_t i = 0; word && i < COUNT_OF(encodings); i++)
        if (scan_has_word(span_of(encodings[i].labels), span_of(word)))
            return encodings[i].name;
    return NULL;
}

static bool is_before_value(char c)
{
    return c == '=' || c == '"' || c == '\'' || ascii_is_space(c);
}

static const char *name_after(struct span text, const char *key)
{
    const char *found = span_find_fold(text, key);
    if (!found)
        return NULL;
    text = span_skip(text, (size_t)(found - text.data) + strlen(key));
    scan_while(&text, is_before_value);
    return name_for(span_cut(&text, "\"';,?> \t\r\n"));
}

const char *charset_label_of_header(const char *content_type)
{
    return name_after(span_of(content_type), "charset");
}

const char *charset_label_of_document(struct span bytes)
{
    struct span head = scan_head(bytes, DECLARATION_REACH);
    struct span declaration = span_skip(head, scan_offset_of(head, "<?xml"));
    if (declaration.len)
        return name_after(span_cut(&declaration, ">"), "encoding");
    for (struct html_token token; html_scan_token(&head, &token);)
        if (token.tag == GUMBO_TAG_META && span_find_fold(token.attributes, "charset"))
            return name_after(token.attributes, "charset");
    return NULL;
}

/* Markup and addresses would drown the statistics: take only the stretches of text that are not all ASCII. */
static void add_sample(struct buf *sample, struct span bytes)
{
    while (bytes.len && sample->len < sample->limit) {
        const struct span piece = span_cut(&bytes, "<>\"");
        struct span rest = piece;
        scan_while(&rest, scan_is_ascii);
        if (rest.len) {
            buf_add_char(sample, ' ');
            buf_add_span(sample, scan_head(piece, sample->limit - sample->len));
        }
    }
}

const char *charset_label_guess(struct span bytes)
{
    char storage[SAMPLE_SIZE];
    struct buf sample = buf_over(storage, sizeof storage);
    add_sample(&sample, bytes);

    /* After an error ICU's functions do nothing. */
    UErrorCode error = U_ZERO_ERROR;
    UCharsetDetector *detector = ucsdet_open(&error);
    ucsdet_setText(detector, sample.data, (int32_t)sample.len, &error);
    const UCharsetMatch *match = ucsdet_detect(detector, &error);
    const bool sure = match && ucsdet_getConfidence(match, &error) >= LEAST_CONFIDENCE;
    const char *name = sure ? name_for(span_of(ucsdet_getName(match, &error))) : NULL;
    ucsdet_close(detector);
    return name;
}
