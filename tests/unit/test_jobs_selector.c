#include "jobs/parse/selector.h"
#include "tests/unit/answer.h"
#include "tests/unit/check.h"

/* The "n" attributes of what matches. */
static const char *matches_of(struct arena *arena, struct span html, const char *text)
{
    struct html_tree tree;
    const struct selector *selector = NULL;
    assert_ok(html_tree_parse(arena, html, &tree));
    if (selector_parse(arena, text, &selector) != ST_OK)
        return status_cause(ST_INVALID);
    bool *matches = arena_alloc(arena, tree.count);
    assert_ok(selector_match(selector, &tree, (struct selector_options){ 0 }, matches));
    struct buf found = buf_in(arena);
    for (node_id id = 0; id < tree.count; id++)
        if (matches[id] && html_attribute(&tree.nodes[id], "n"))
            buf_printf(&found, "%s%s", found.len ? " " : "", html_attribute(&tree.nodes[id], "n"));
    return buf_text(&found);
}

static void selectors_match_as_an_inspector_writes_them(void **state)
{
    const struct span html = span_of("<div n=1 id=1st class='md:flex w-1/2 top-[3px] größe'><table><tr n=2><td n=3>"
                                     "<a n=4 href='/a,b' lang=en-GB></a><td n=5></table>"
                                     "<Picture n=6><source n=7><img n=8></picture><news-card n=9></news-card></div>"
                                     "<template><a n=10></a></template>");
    static const char *const cases[][2] = {
        { ".md\\:flex.w-1\\/2.top-\\[3px\\].größe", "1" },
        { "#\\31 st > table > tbody > tr:nth-child(1) > td:nth-child(2)", "5" },
        { "html body div#1st PICTURE > img", "8" },
        { "picture+news-card, source ~ *", "8 9" },
        { "a", "4" },
        { "[href=\"/a,b\"][lang|=EN i]", "4" },
        { "a[href^=/a]", "4" },
        { "td:has(> a:any-link), td:empty", "3 5" },
        { "td:nth-last-child( -N + 1 )", "5" },
        { "> body > div", "1" },
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_text(matches_of(*state, html, cases[i][0]), cases[i][1]);
}

static void what_is_unsupported_is_refused_by_name(void **state)
{
    static const char *const cases[][2] = {
        { "a:hover", ":hover is not supported" },
        { "h2:contains('News')", ":contains() is not supported" },
        { ".md:flex", "is written \"\\:\"" },
        { "a::before", "::before is not supported" },
        { "svg|a", "namespaces" },
        { "a[rel!=tag]", "!= is not supported" },
        { "x-a >>> a", "shadow" },
        { "//*[@id=\"main\"]/div[3]/a", "XPath" },
        { "/html/body/div[2]", "XPath" },
        { "document.querySelector(\"#main > a\")", "JavaScript" },
        { "<a class=\"story\">", "this is HTML" },
        { "div >", "at its end" },
        { "a,", "at its end" },
        { "a)", "at \")\"" },
        { "a[href='x]", "closing quote" },
        { "li:nth-child(x)", "a position such as" },
        { ":is(:is(:is(:is(:is(:is(:is(a)))))))", "nested more than 6" },
    };
    const struct selector *selector = NULL;
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_fails(selector_parse(*state, cases[i][0], &selector), ST_INVALID, cases[i][1]);
    struct buf text = buf_in(*state);
    while (text.len <= 2 * SELECTOR_PARTS_MAX)
        buf_add_text(&text, ".a");
    assert_fails(selector_parse(*state, buf_text(&text), &selector), ST_INVALID, "more than 150 parts");
}

/* A matcher that backtracks would never finish this. */
static void a_deep_page_costs_each_step_one_pass(void **state)
{
    struct buf html = buf_in(*state), text = buf_in(*state);
    for (int i = 0; i < 400; i++)
        buf_add_text(&html, "<div>");
    buf_add_text(&html, "<a n=1>");
    for (int i = 0; i < 40; i++)
        buf_add_text(&text, "div:has(*) ");
    assert_text(matches_of(*state, buf_span(&html), arena_printf(*state, "p %s a", buf_text(&text))), "");
    assert_text(matches_of(*state, buf_span(&html), arena_printf(*state, "%s a", buf_text(&text))), "1");
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        TEST(selectors_match_as_an_inspector_writes_them),
        TEST(what_is_unsupported_is_refused_by_name),
        TEST(a_deep_page_costs_each_step_one_pass),
    };
    return argc > 1 ? answer_file(argv[1], matches_of) : cmocka_run_group_tests(tests, NULL, NULL);
}
