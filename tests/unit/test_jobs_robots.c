#include "jobs/parse/robots.h"
#include "tests/unit/answer.h"
#include "tests/unit/check.h"

/* Through its stored form, as the poller has it. */
static struct robots robots_of(struct arena *arena, struct span text)
{
    struct robots robots;
    assert_ok(robots_parse(arena, text, "Tidings", &robots));
    return robots_unpack(robots_pack(arena, &robots));
}

static const char *verdict(struct arena *arena, struct span text, const char *target)
{
    const struct robots robots = robots_of(arena, text);
    return arena_printf(arena, "%s %d", robots_allows(&robots, span_of(target)) ? "allow" : "deny", robots.crawl_delay);
}

static void the_longest_rule_of_our_groups_decides(void **state)
{
    static const char *const cases[][3] = {
        { "", "/a", "allow 0" },
        { "User-agent: *\nDisallow:", "/a", "allow 0" },
        { "Disallow: /", "/a", "allow 0" },
        { "User-agent: *\nDisallow: /", "/robots.txt", "allow 0" },
        { "User-agent: *\nDisallow: /$", "https://example.org", "deny 0" },
        { "User-agent: *\nDisallow: /?q", "https://example.org?q=1#top", "deny 0" },
        { "User-agent: *\nDisallow: /A", "/a", "allow 0" },
        { "User-agent: *\nDisallow: /a\nAllow: /a", "/a", "allow 0" },
        { "User-agent: *\nAllow: /a\nDisallow: /a/b", "/a/b/c", "deny 0" },
        { "User-agent: *\nDisallow: /*.php$", "/a.php.php", "deny 0" },
        { "User-agent: *\nDisallow: /*.php$", "/a.php?b", "allow 0" },
        { "User-agent: *\nDisallow: /a*a$", "/a", "allow 0" },
        { "User-agent: *\nDisallow: /\n\nUser-agent: TIDINGS/2.0\nDisallow:", "/a", "allow 0" },
        { "User-agent: tidings-news\nDisallow: /", "/a", "allow 0" },
        { "User-agent: tidings\nDisallow: /a\nUser-agent: b\nAllow: /\nUser-agent: tidings\nDisallow: /b", "/b",
          "deny 0" },
        { "\xEF\xBB\xBFuser-agent : * # all\r\nDISALLOW:/a # not /b\rAllow: /b", "/a", "deny 0" },
        { "User-agent: *\nDisallow: /é", "/%c3%a9", "deny 0" },
        { "User-agent: *\nDisallow: /a%2Fb", "/a/b", "allow 0" },
        { "User-agent: *\nCrawl-delay: 0.5", "/a", "allow 1" },
        { "User-agent: *\nCrawl-delay: 10.0\nDisallow: /a", "/a", "deny 10" },
        { "User-agent: *\nCrawl-delay: 99999999999999999999", "/a", "allow 86400" },
        { "User-agent: *\nCrawl-delay: -5", "/a", "allow 0" },
        { "User-agent: *\nCrawl-delay: 5\n\nUser-agent: other\nDisallow: /", "/a", "allow 5" },
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        if (!text_equal(verdict(*state, span_of(cases[i][0]), cases[i][1]), cases[i][2]))
            fail_msg("%s is not \"%s\" by:\n%s", cases[i][1], cases[i][2], cases[i][0]);
}

static void a_file_saved_as_utf16_is_read(void **state)
{
    struct buf text = buf_in(*state);
    buf_add_text(&text, "\xFF\xFE");
    for (const char *c = "User-agent: *\r\nDisallow: /a\r\n"; *c; c++)
        buf_add(&text, (const char[]){ *c, 0 }, 2);
    assert_text(verdict(*state, buf_span(&text), "/a"), "deny 0");
}

static void only_our_rules_are_stored(void **state)
{
    const struct robots robots = robots_of(
        *state,
        span_of("User-agent: a\nDisallow: /x\n# Why\nUser-agent: *\nCrawl-delay: 3\nDisallow: /b c\nAllow: /d"));
    assert_text(robots_pack(*state, &robots), "3\n-/b%20c\n+/d\n");
    assert_true(robots_allows((const struct robots[]){ robots_unpack(NULL) }, span_of("/")));
}

static void a_rule_that_the_limit_cuts_is_dropped(void **state)
{
    struct buf text = buf_in(*state);
    buf_add_text(&text, "User-agent: *\nDisallow: /early\n");
    while (text.len < ROBOTS_MAX_BYTES - strlen("Disallow: /"))
        buf_add_char(&text, '\n');
    buf_add_text(&text, "Disallow: /late\n");
    assert_text(verdict(*state, buf_span(&text), "/early"), "deny 0");
    assert_text(verdict(*state, buf_span(&text), "/other"), "allow 0");
}

/* A matcher that backtracks would never finish this. */
static void wildcards_are_matched_without_retrying(void **state)
{
    struct buf text = buf_in(*state), path = buf_in(*state);
    buf_add_text(&text, "User-agent: *\nDisallow: /");
    buf_add_char(&path, '/');
    for (int i = 0; i < 1000; i++) {
        buf_add_text(&text, "*a");
        buf_add_text(&path, "aaa");
    }
    buf_add_text(&text, "*b$");
    assert_text(verdict(*state, buf_span(&text), buf_text(&path)), "allow 0");
    buf_add_char(&path, 'b');
    assert_text(verdict(*state, buf_span(&text), buf_text(&path)), "deny 0");
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        TEST(the_longest_rule_of_our_groups_decides),
        TEST(a_file_saved_as_utf16_is_read),
        TEST(only_our_rules_are_stored),
        TEST(a_rule_that_the_limit_cuts_is_dropped),
        TEST(wildcards_are_matched_without_retrying),
    };
    return argc > 1 ? answer_file(argv[1], verdict) : cmocka_run_group_tests(tests, NULL, NULL);
}
