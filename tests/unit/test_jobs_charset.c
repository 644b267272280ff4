#include <iconv.h>

#include "app/core/buf.h"
#include "jobs/parse/charset.h"
#include "tests/unit/check.h"

#define RUSSIAN "Городской совет утвердил новый бюджет для школ и дорог после долгого обсуждения в понедельник."
#define JAPANESE "市議会は月曜日、長い議論の末に学校と道路のための新しい予算を可決しました。"

static struct span encoded(struct arena *arena, const char *text, const char *encoding)
{
    size_t left = strlen(text);
    size_t room = 4 * left + 8;
    char *from = arena_strdup(arena, text);
    char *start = arena_bytes(arena, room);
    char *end = start;
    iconv_t converter = iconv_open(encoding, "UTF-8");
    assert_int_equal(iconv(converter, &from, &left, &end, &room), 0);
    iconv_close(converter);
    return (struct span){ start, (size_t)(end - start) };
}

static const char *decoded(struct arena *arena, struct span bytes, const char *content_type)
{
    struct span text;
    assert_ok(charset_decode(arena, bytes, content_type, &text));
    return span_dup(arena, text);
}

static void text_survives_whatever_it_is_labelled(void **state)
{
    static const struct {
        const char *text, *real, *declared, *header;
    } cases[] = {
        { "Каток", "CP1251", "windows-1251", NULL },
        { "Каток", "KOI8-R", "windows-1251", "text/xml; Charset=\"koi8-r\"" },
        { "Каток", "CP1251", "windows-1251", "text/xml; charset=ISO-8859-1" },
        { "Каток", "CP1251", "windows-1251", "text/xml; charset=utf-8" },
        { "Каток", "UTF-8", "windows-1251", "text/xml; charset=koi8-r" },
        { "Café", "UTF-8", "utf-16", NULL },
        { "“Café” €5", "CP1252", "iso-8859-1", NULL },
        { "Le marché a fermé très tôt à Noël, déjà l’été dernier", "CP1252", "utf-8", NULL },
        { "Café", "CP1252", "no-such", NULL },
        { "①髙", "CP932", "Shift_JIS", NULL },
        { "똠방", "CP949", "euc-kr", NULL },
        { "镕基", "GBK", "gb2312", NULL },
        { "新聞", "BIG5", "big5", NULL },
        { "ข่าว…", "CP874", "tis-620", NULL },
        { "חדשות", "CP1255", "windows-1255", NULL },
        { JAPANESE, "ISO-2022-JP", "iso-2022-jp", NULL },
        { "é😀", "UTF-16", "utf-8", NULL },
        { "é😀", "UTF-16BE", "utf-16", NULL },
        { "é😀", "UTF-32", "utf-32", NULL },
        { RUSSIAN, "CP1251", "utf-8", NULL },
        { RUSSIAN, "CP1251", "iso-8859-1", NULL },
        { JAPANESE, "EUC-JP", "utf-8", NULL },
        { JAPANESE, "CP932", "euc-jp", NULL },
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *text = arena_printf(*state, "<?xml encoding = '%s'?><a>%s</a>", cases[i].declared, cases[i].text);
        assert_text(decoded(*state, encoded(*state, text, cases[i].real), cases[i].header), text);
    }
}

static void mixed_and_damaged_text_is_read_piece_by_piece(void **state)
{
    assert_text(decoded(*state, span_of("\xEF\xBB\xBF\xEF\xBB\xBF<a>"), NULL), "<a>");
    assert_text(decoded(*state, span_of("r\xE9gion, marché, \xE0 c\xF4t\xE9"), NULL), "région, marché, à côté");
    assert_text(decoded(*state, span_of("новый каток \xEF\xE0\xF0\xEA"), "a/b;charset=cp1251"), "новый каток парк");
    assert_text(decoded(*state, span_of("新しい予算\xE3\x82... it\xE2\x80... é é"), NULL), "新しい予算... it... é é");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(text_survives_whatever_it_is_labelled),
        TEST(mixed_and_damaged_text_is_read_piece_by_piece),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
