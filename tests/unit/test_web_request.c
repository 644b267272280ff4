#include "app/http/negotiate.h"
#include "app/http/query.h"
#include "app/http/request.h"
#include "app/site/cursor.h"
#include "tests/unit/check.h"

static void parameters_are_decoded(void **state)
{
    static const char *const cases[][2] = {
        { "q=a+b%20%C3%A9", "a b é" }, { "x=1&q=a=b&y", "a=b" }, { "%71=1", "1" },
        { "q=100%", "100%" },          { "q=&q=1&q=%31", "1" },  { "x=%00%ff&q=1", "1" },
        { "qq=1&Q=1&q%00=1", NULL },   { "q&&=&q=", NULL },      { "", NULL },
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *value = "unset";
        assert_ok(query_text(*state, span_of(cases[i][0]), "q", &value));
        assert_text(value, cases[i][1]);
    }
}

static void bad_parameters_are_named(void **state)
{
    const char *value = NULL;
    assert_fails(query_text(*state, span_of("q=a%00"), "q", &value), ST_INVALID, "q must be UTF-8");
    assert_fails(query_text(*state, span_of("q=%C0%80"), "q", &value), ST_INVALID, "q must be UTF-8");
    assert_fails(query_text(*state, span_of("q=1&q=2"), "q", &value), ST_INVALID, "q is given twice");

    int64_t number = 7;
    assert_ok(query_int(*state, span_of("n="), "n", 1, 9, &number));
    assert_int_equal(number, 7);
    assert_ok(query_int(*state, span_of("n=9"), "n", 1, 9, &number));
    assert_int_equal(number, 9);
    assert_fails(query_int(*state, span_of("n=10"), "n", 1, 9, &number), ST_INVALID,
                 "n must be a whole number from 1 to 9");
}

static void gzip_is_sent_only_where_it_is_welcome(void **state)
{
    (void)state;
    static const char *const yes[] = { "gzip",
                                       "GZIP",
                                       "x-gzip",
                                       "*",
                                       "br , gzip ; Q=0.001",
                                       "gzip;q=1.0, identity",
                                       "identity;q=0.4, gzip;q=0.5",
                                       "gzip, *;q=0" };
    static const char *const no[] = {
        NULL,          "",       "br", "notgzip", "gzip;q=0", "gzip;q=0.000, *", "*;q=0", "gzip;q=0.5, identity",
        "gzip;q=high", "gzip;q="
    };
    for (size_t i = 0; i < COUNT_OF(yes); i++)
        assert_true(negotiate_gzip(yes[i]));
    for (size_t i = 0; i < COUNT_OF(no); i++)
        assert_false(negotiate_gzip(no[i]));
}

static void a_page_goes_to_those_who_prefer_one(void **state)
{
    (void)state;
    assert_true(negotiate_html("text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8"));
    assert_true(negotiate_html("application/json;q=0.5, text/*"));
    static const char *const no[] = { NULL, "*/*", "application/json, text/html", "text/html;q=0",
                                      "application/rss+xml" };
    for (size_t i = 0; i < COUNT_OF(no); i++)
        assert_false(negotiate_html(no[i]));
}

static void tags_are_compared_weakly_and_whole(void **state)
{
    (void)state;
    static const char *const yes[] = { "\"a\"", "W/\"a\"", "\"b\" , W/\"a\",\"c\"", " * " };
    static const char *const no[] = { NULL, "", "a", "\"a-gz\"", "\"A\"", "\"*\"", "\"b,*,c\"" };
    for (size_t i = 0; i < COUNT_OF(yes); i++)
        assert_true(negotiate_unchanged(yes[i], "\"a\""));
    for (size_t i = 0; i < COUNT_OF(no); i++)
        assert_false(negotiate_unchanged(no[i], "\"a\""));
}

static void a_header_cannot_start_another(void **state)
{
    struct request req = { .arena = *state };
    request_clear_draft(&req);
    assert_fails(request_add_header(&req, "Location", "/\r\nSet-Cookie: a"), ST_FAILED, "Location");
    assert_fails(request_add_header(&req, "Location", "/é"), ST_FAILED, "Location");
    assert_ok(request_add_header(&req, "Location", "/a"));
    assert_text(buf_text(&req.headers), "Location: /a\r\n");
}

static const struct view sports = { { "US-VT" }, "sports" };

static void a_cursor_gives_back_its_position(void **state)
{
    (void)state;
    const struct position positions[] = { { 0, 1 }, { -86400, 2 }, { 1798191000, INT64_MAX }, POSITION_START };
    for (size_t i = 0; i < COUNT_OF(positions); i++) {
        const struct cursor cursor = cursor_make(sports, positions[i]);
        struct position read = { 0 };
        assert_ok(cursor_read(sports, cursor.text, &read));
        assert_memory_equal(&read, &positions[i], sizeof read);
    }
}

static void a_changed_or_foreign_cursor_is_refused(void **state)
{
    (void)state;
    const struct cursor good = cursor_make(sports, (struct position){ 1798191000, 0xABC });
    struct position read;
    for (size_t at = 0; at < CURSOR_LENGTH; at++) {
        for (int byte = 0; byte < 256; byte++) {
            struct cursor changed = good;
            changed.text[at] = (char)byte;
            assert_int_equal(cursor_read(sports, changed.text, &read),
                             changed.text[at] == good.text[at] ? ST_OK : ST_INVALID);
        }
    }
    assert_fails(cursor_read((struct view){ { "US" }, "sports" }, good.text, &read), ST_INVALID, "another view");
    assert_fails(cursor_read((struct view){ { "US-VT" }, NULL }, good.text, &read), ST_INVALID, "another view");

    /* Anyone can work out a checksum, so a time that would overflow must be refused for itself. */
    const struct cursor overflowing = cursor_make(sports, (struct position){ INT64_MAX, 1 });
    assert_fails(cursor_read(sports, overflowing.text, &read), ST_INVALID, "cursor");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(parameters_are_decoded),
        TEST(bad_parameters_are_named),
        TEST(gzip_is_sent_only_where_it_is_welcome),
        TEST(a_page_goes_to_those_who_prefer_one),
        TEST(tags_are_compared_weakly_and_whole),
        TEST(a_header_cannot_start_another),
        TEST(a_cursor_gives_back_its_position),
        TEST(a_changed_or_foreign_cursor_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
