#include <stdlib.h>
#include <time.h>

#include "jobs/parse/date.h"
#include "jobs/parse/language.h"
#include "tests/unit/check.h"

#define MORNING "2026-12-25T09:30:00Z"
#define MIDNIGHT "2026-12-25T00:00:00Z"

static void assert_date(struct arena *arena, const char *text, struct date_hints hints, const char *expected)
{
    const char *got = clock_iso(arena, date_parse(span_of(text), hints));
    if (!text_equal(got, expected))
        fail_msg("\"%s\" gave %s, not %s", text, shown(got), shown(expected));
}

static void assert_all(struct arena *arena, const char *texts, const char *expected)
{
    for (struct span rest = span_of(texts); rest.len;)
        assert_date(arena, span_dup(arena, span_cut(&rest, "|")), (struct date_hints){ 0 }, expected);
}

static void standard_forms_and_their_misspellings(void **state)
{
    assert_all(*state,
               "Fri, 25 Dec 2026 09:30:00 GMT|Fri,25 Dec 2026 9:30:0 +0000|25 Dec 26 09:30 UT|"
               "Friday, 25-Dec-26 09:30:00 GMT|Fri Dec 25 09:30:00 2026|Fri Dec 25 04:30:00 -0500 2026|"
               "Mon, 25 DECEMBER 2026 09:30:00 Z|Fri, 25 Dec 2026 10:30:00 0100|Fri, 25 Dec 2026 09:30:00 00:00|"
               "2026-12-25T09:30:00Z|2026-12-25t09:30z|2026-12-25 09:30:00.123456|2026-12-25T15:00:00+05:30|"
               "2026-12-25T06:30:00,5−03|2026-12-25T10:30:00+01:00Z|2026-12-25T10:30:00+01:00[Europe/Paris]|"
               "20261225T093000Z|20261225093000|202612250930|2026.12.25 09:30:00|2026/12/25 9:30|"
               "1798191000|1798191000123|1798191000.5|/Date(1798191000000+0100)/",
               MORNING);
    assert_all(*state, "2026-12-25|20261225|December 25th, 2026|25.12.2026|12/25/2026|25/12/26|2026-12-24T24:00:00Z",
               MIDNIGHT);
}

static void zones_and_twelve_hour_clocks(void **state)
{
    assert_all(*state,
               "25 Dec 2026 04:30 EST|25 Dec 2026 01:30 PST|25 Dec 2026 10:30 CET|25 Dec 2026 15:00 IST|"
               "25 Dec 2026 16:30 GMT+7|25 Dec 2026 16:30 GMT +07:00|25 Dec 2026 06:30 UTC-3|25 Dec 2026 16:30 WIB|"
               "Fri Dec 25 2026 10:30:00 GMT+0100 (Central European Standard Time)|25 Dec 2026 04:30 -0500 (EST)|"
               "Dec 25, 2026 9:30 AM|Dec. 25, 2026 at 6:30 p.m. JST|12/25/2026 8:30:00PM +1100|25 Dec 2026 9.30am|"
               "09:30 - 25/12/2026|Fri, 12/25/2026 - 09:30|Dec 25, 2026 4:30 AM ET",
               MORNING);
    assert_all(*state, "Dec 25 2026 12:00 AM|Dec 24 2026 7 pm EST|Dec 25 2026 12:00 PM +1200", MIDNIGHT);
    assert_date(*state, "Jul 4, 2026 8:00 AM ET", (struct date_hints){ 0 }, "2026-07-04T12:00:00Z");
}

static void many_languages(void **state)
{
    assert_all(*state,
               "ven., 25 déc. 2026 09h30|Freitag, 25. Dezember 2026 um 09.30 Uhr|25 de diciembre de 2026, 09:30|"
               "Sex, 25 Dez 2026 09:30:00|venerdì 25 dicembre 2026 ore 9:30|25 grudnia 2026 09:30|"
               "25. prosince 2026 9:30|25. joulukuuta 2026 klo 9.30|2026. december 25. 09:30|25 ARALIK 2026 Cuma 09:30|"
               "Пт, 25 декабря 2026 г., 12:30 МСК|09:30, 25 грудня 2026|25 Δεκεμβρίου 2026 9:30 π.μ.|"
               "الجمعة، ٢٥ ديسمبر ٢٠٢٦ ٠٩:٣٠ ص|25 كانون الأول 2026 09:30|२५ दिसंबर २०२६ ०९:३०|২৫ ডিসেম্বর ২০২৬, ০৯:৩০|"
               "25 ธ.ค. 2569 09:30 น.|๒๕ ธันวาคม พ.ศ. ๒๕๖๙ เวลา 09.30 น.|Jumat, 25 Desember 2026 16:30 WIB|"
               "Thứ 6, ngày 25 tháng 12 năm 2026 09:30|Thứ sáu, 25/12/2026, 16:30 (GMT+7)|2026年12月25日 9時30分|"
               "２０２６年１２月２５日（金）０９：３０|2026년 12월 25일 오후 6:30 KST|2026年12月25日 上午9:30",
               MORNING);
}

static void weekdays_that_look_like_months(void **state)
{
    assert_all(*state, "mar., 15 déc. 2026|Mar, 15 Dic 2026|mar. 15/12/2026|Mar Dic 15 2026", "2026-12-15T00:00:00Z");
    assert_all(*state, "mar., 17 mars 2026|Mar 17 2026|17 März 2026", "2026-03-17T00:00:00Z");
    assert_all(*state, "Paz, 20 Ara 2026|20 Aralık 2026 Paz", "2026-12-20T00:00:00Z");
}

static void the_language_settles_what_is_ambiguous(void **state)
{
    static const char *const cases[][3] = {
        { "03/04/2026", NULL, NULL },
        { "03/04/2026", "en", NULL },
        { "03/04/2026", "en-US", "2026-03-04T00:00:00Z" },
        { "03/04/2026", "en-GB", "2026-04-03T00:00:00Z" },
        { "03/04/2026", "fr", "2026-04-03T00:00:00Z" },
        { "3.4.2026", NULL, "2026-04-03T00:00:00Z" },
        { "26/12/25", "ja", MIDNIGHT },
        { "5 listopada 2026", NULL, NULL },
        { "5 listopada 2026", "pl", "2026-11-05T00:00:00Z" },
        { "5 listopada 2026", "hr", "2026-10-05T00:00:00Z" },
        { "5 Mar 2026", "fi", "2026-03-05T00:00:00Z" },
        { "25 Dec 2026 17:30 CST", "zh-CN", MORNING },
        { "25 Dec 2026 03:30 CST", "en", MORNING },
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_date(*state, cases[i][0], (struct date_hints){ .language = cases[i][1] }, cases[i][2]);
}

static void what_is_no_date_is_absent(void **state)
{
    assert_all(
        *state,
        " |yesterday|3 days ago|Dec 25|December 2026|2026|09:30|30 Feb 2026|2026-13-01|25 Foo 2026|5 jui 2026|"
        "2026-12-25T25:00|2026-12-25T09:61|2026-12-25T09:30+9900|0000-00-00 00:00:00|0001-01-01T00:00:00Z|"
        "Thu, 01 Jan 1970 01:00:00 +0100|Mon, 30 Nov -0001 00:00:00 +0000|1961-02-22|1 2 3 4|99999999999999999999|0",
        NULL);
}

static void the_sources_zone_applies_only_when_none_is_given(void **state)
{
    static const char *const cases[][3] = {
        { "+09:00", "2026-12-25 18:30", MORNING },
        { "UTC-3", "2026-12-25 06:30", MORNING },
        { "Europe/Prague", "2026-12-25 10:30", MORNING },
        { "Europe/Prague", "2026-12-25 09:30 GMT", MORNING },
        { "Europe/Prague", "2026-03-29 02:30", "2026-03-29T01:30:00Z" },
        { "Europe/Prague", "2026-10-25 02:30", "2026-10-25T00:30:00Z" },
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct date_hints hints = { 0 };
        assert_ok(timezone_load(*state, cases[i][0], &hints.zone));
        assert_date(*state, cases[i][1], hints, cases[i][2]);
    }
    static const char *const wrong[] = { "", "Europe", "Mars/Base", "../zoneinfo/UTC", "+25:00", "9", "leapseconds" };
    for (size_t i = 0; i < COUNT_OF(wrong); i++)
        assert_fails(timezone_check(wrong[i]), ST_INVALID, "such as Europe/Prague");
}

static void zones_agree_with_the_c_library(void **state)
{
    static const char *const names[] = { "America/New_York", "Europe/Dublin", "Australia/Lord_Howe", "Asia/Kathmandu",
                                         "America/Santiago" };
    uint64_t seed = 1;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const struct timezone_rules *zone = NULL;
        assert_ok(timezone_load(*state, names[i], &zone));
        setenv("TZ", names[i], 1);
        tzset();
        for (int round = 0; round < 2000; round++) {
            const time_t time = seeded_random(&seed, 90 * 365 * 24) * HOUR;
            struct tm local;
            const unix_time wall = time + localtime_r(&time, &local)->tm_gmtoff;
            /* An hour that comes twice has two answers: it is enough that the clocks showed this then. */
            const time_t back = timezone_to_utc(zone, wall);
            assert_int_equal(back + localtime_r(&back, &local)->tm_gmtoff, wall);
        }
    }
    unsetenv("TZ");
}

static void language_tags_get_one_spelling(void **state)
{
    static const char *const cases[][2] = {
        { " pt_br ", "pt-BR" }, { "EN", "en" },      { "zh-hant-tw", "zh-Hant-TW" }, { "eng", "en" },
        { "es-419", "es-419" }, { "English", NULL }, { "de-DE-1996", "de-DE" },      { "", NULL },
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_text(language_tag(*state, span_of(cases[i][0])), cases[i][1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(standard_forms_and_their_misspellings),
        TEST(zones_and_twelve_hour_clocks),
        TEST(many_languages),
        TEST(weekdays_that_look_like_months),
        TEST(the_language_settles_what_is_ambiguous),
        TEST(what_is_no_date_is_absent),
        TEST(the_sources_zone_applies_only_when_none_is_given),
        TEST(zones_agree_with_the_c_library),
        TEST(language_tags_get_one_spelling),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
