#include "app/core/url.h"
#include "tests/unit/check.h"

static void references_resolve_as_in_a_browser(void **state)
{
    static const char *const cases[][2] = {
        { "g", "http://a/b/c/g" },
        { "./g/", "http://a/b/c/g/" },
        { "/g", "http://a/g" },
        { "//g", "http://g" },
        { "?y", "http://a/b/c/d?y" },
        { "#s", "http://a/b/c/d?q#s" },
        { "", "http://a/b/c/d?q" },
        { "..", "http://a/b/" },
        { "../../../../g", "http://a/g" },
        { "g/../h?x=../y", "http://a/b/c/h?x=../y" },
        { "g//h", "http://a/b/c/g//h" },
        { " \n HTTPS://Other/x\r\n/é y ", "HTTPS://Other/x/é y" },
        { "http://good\\@evil/", "http://good/@evil/" },
        { "javascript:alert(1)", NULL },
        { "java\nscript://a/", NULL },
        { "mailto:a@b", NULL },
        { "http://", NULL },
        { "http://a b/", NULL },
        { "http://a:99999/", NULL },
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_text(url_resolve(*state, "http://a/b/c/d?q", span_of(cases[i][0])), cases[i][1]);
    assert_text(url_resolve(*state, "http://a", span_of("g")), "http://a/g");
    assert_text(url_resolve(*state, NULL, span_of("/g")), NULL);
    assert_text(url_resolve(*state, "http://a/", span_of(arena_printf(*state, "x%*s", URL_MAX, "x"))), NULL);
}

static void cleaning_drops_trackers_and_nothing_else(void **state)
{
    static const char *const cases[][2] = {
        { "HTTP://User:pw@Example.ORG:80", "http://example.org/" },
        { "https://bücher.example/é <\"x\">", "https://xn--bcher-kva.example/%C3%A9%20%3C%22x%22%3E" },
        { "https://[::1]:8443/a", "https://[::1]:8443/a" },
        { "https://a/?id=1&UTM_Source=x&fbclid=y&page=2#top", "https://a/?id=1&page=2#top" },
        { "https://a/?id=1&amp;utm_medium=x", "https://a/?id=1" },
        { "https://a/?id=1?utm_source=x&utm_medium=y", "https://a/?id=1" },
        { "https://a/b#xtor=RSS-3", "https://a/b" },
        { "https://a/b#top?utm_source=x", "https://a/b#top" },
        { "https://a/b?ref=rss&rss", "https://a/b" },
        { "https://a/b?ref=A123&source=court&cid=5", "https://a/b?ref=A123&source=court&cid=5" },
        { "https://a/b;jsessionid=1F?x=%2f", "https://a/b?x=%2f" },
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_text(url_clean(*state, cases[i][0]), cases[i][1]);
}

/* Stored keys depend on these forms. */
static void spellings_share_an_identity(void **state)
{
    assert_text(url_identity(*state, "https://www.a.org/%7eb/c%2fd/?z=1&y=%c3%a9#x"), "a.org/~b/c%2Fd?y=%C3%A9&z=1");
    assert_text(url_identity(*state, "http://a.org:8080/"), "a.org:8080");
    assert_text(url_identity(*state, "http://a.org/#!/story/1"), "a.org#!/story/1");
}

static void whatever_comes_out_is_fit_for_a_header_and_stays_as_it_is(void **state)
{
    static const char *const pieces[] = { "http://", "https:", "//", "/",  "..", ".", "a",    "É",      "?",  "#",
                                          "&",       "@",      ":",  "80", "\\", " ", "\r\n", "utm_x=", "%2", "[::1]" };
    uint64_t seed = 3;
    int usable = 0;
    for (int round = 0; round < 20000; round++) {
        arena_reset(*state);
        struct buf text = buf_in(*state);
        for (uint32_t left = seeded_random(&seed, 10); left > 0; left--)
            buf_add_text(&text, pieces[seeded_random(&seed, COUNT_OF(pieces))]);
        const char *clean = url_clean(*state, url_resolve(*state, "https://a.org/b/c", buf_span(&text)));
        if (!clean)
            continue;
        usable++;
        for (const char *at = clean; *at; at++)
            assert_in_range(*at, '!', '~');
        assert_true(url_is_web(clean));
        assert_text(url_clean(*state, clean), clean);
    }
    assert_true(usable > 10000);
}

static void values_are_encoded_and_decoded(void **state)
{
    struct buf text = buf_in(*state);
    url_add_encoded(&text, span_of("a b&é~"));
    url_add_decoded(&text, span_of("|%41+%zz%4"), true);
    assert_text(buf_text(&text), "a%20b%26%C3%A9~|A %zz%4");
    assert_text(url_redact(*state, "https://me:p@ss@a.org/x"), "https://me:***@a.org/x");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(references_resolve_as_in_a_browser), TEST(cleaning_drops_trackers_and_nothing_else),
        TEST(spellings_share_an_identity),        TEST(whatever_comes_out_is_fit_for_a_header_and_stays_as_it_is),
        TEST(values_are_encoded_and_decoded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
