#include "app/core/buf.h"
#include "jobs/parse/page_links.h"
#include "tests/unit/check.h"

#define SITE "https://reeftimes.example"
#define SELECTORS(...) (&(struct page_selectors){ __VA_ARGS__ })

#define CARD(n, name, title)                                                                                       \
    "<div class='cell " name "'><article id=post-" n "><a class=section href=/local>Local</a><img src=/" n ".jpg>" \
    "<h2><a href='/" name "?utm_source=home'>" title "</a></h2><span class=when>" n " March 2026</span> "          \
    "<a href=/author/desk>The city desk of the Reef Times</a></article></div>"

static const char home[] =
    "<html lang=en><title>Reef Times</title><nav><ul><li><a href=/local>Local</a><li><a href=/sport>Sport</a>"
    "<li><a href=/how-to-send-us-a-tip>How to send us a tip</a></ul></nav><div id=main>" CARD(
        "1", "ferry", "Ferry returns to the island") CARD("2", "school", "School reopens after the flood")
        CARD("3", "regatta",
             "Regatta off") "<div class=ad-slot><a href=/offers/ten-boats-you-will-love>Ten boats that you will "
                            "love</a></div>"
                            "<p><a href=/tag/storms-of-the-last-winter>All about the storms of last winter</a>"
                            "<a href=https://rival.example/2026/03/02/ferry>What our rivals say about it</a><a "
                            "href=#top>Back to the top now</a>"
                            "</div><footer><a href=/2020/01/01/who-we-are>Who we are and what we do</a></footer>";

static struct page_links links_of(struct arena *arena, const char *html, const struct page_selectors *selectors)
{
    struct page_links links;
    assert_ok(page_links(arena, &(struct page_input){ .body = span_of(html), .url = SITE "/" }, selectors, &links));
    assert_true(links.count || links.problem);
    return links;
}

static const char *paths_of(struct arena *arena, const char *html, const struct page_selectors *selectors)
{
    const struct page_links links = links_of(arena, html, selectors);
    struct buf paths = buf_in(arena);
    for (size_t i = 0; i < links.count; i++)
        buf_printf(&paths, "%s%s", i ? " " : "", links.items[i].url + strlen(SITE));
    return buf_text(&paths);
}

static void every_way_of_pointing_at_the_cards_gives_the_same(void **state)
{
    static const struct page_selectors cases[] = {
        { 0 },
        { .item = "article" },
        { .item = "#main", .link = " " },
        { .item = "#main", .link = "h2 a" },
        { .link = "h2 a" },
        { .title = "h2" },
        { .date = ".when", .picture = "img" },
        { "article", "h2 > a", "> h2", ":scope > .when", "img" },
        /* As inspectors copy them. */
        { .link = "#main > div:nth-child(3) > article > h2 > a" },
        { .link = "div.cell:nth-child(2) > article:nth-child(1) > h2:nth-child(3) > a:nth-child(1)" },
        { .link = "#main > div.cell.school > article > h2 > a" },
        { .item = "#post-2", .link = "#post-2 > h2 > a" },
        { "#main > div:nth-child(2) > article", "#main > div:nth-child(2) > article > h2 > a",
          "#main > div:nth-child(1) > article > h2", "#main > div:nth-child(3) > article > span:nth-child(4)",
          "#post-1 > img" },
        /* The post has since left the page; a script had put an element before the list. */
        { .link = "#post-812 > h2 > a", .date = "#post-812 > span" },
        { .link = "body > div:nth-child(7) > div:nth-child(2) > article > h2 > a" },
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        if (!text_equal(paths_of(*state, home, &cases[i]), "/ferry /school /regatta"))
            fail_msg("case %zu gave \"%s\"", i, paths_of(*state, home, &cases[i]));
        const struct page_links links = links_of(*state, home, &cases[i]);
        assert_text(links.problem, NULL);
        assert_text(links.title, "Reef Times");
        assert_text(links.items[1].language, "en");
        assert_text(links.items[1].title, "School reopens after the flood");
        assert_text(links.items[1].link, SITE "/school?utm_source=home");
        assert_text(links.items[2].image, SITE "/3.jpg");
        if (cases[i].date)
            assert_text(clock_iso(*state, links.items[2].published_at), "2026-03-03T00:00:00Z");
    }
}

static void a_copied_selector_widens_to_its_list_and_no_further(void **state)
{
    const char *table = "<table><tr><td><a href=/local>Local</a><td><a href=/a>Ferry returns to the island</a>"
                        "<tr><td><a href=/sport>Sport</a><td><a href=/b>School reopens after the flood</a></table>";
    assert_text(paths_of(*state, table, SELECTORS(.link = "tbody > tr:nth-child(1) > td:nth-child(2) > a")), "/a /b");
    assert_text(paths_of(*state, table, SELECTORS(.link = "tr:first-child > td:last-child > a")), "/a");

    const char *grid = "<div class=row><p><a href=/a>A</a><p><a href=/b>B</a></div><div class=row><p><a "
                       "href=/c>C</a><p><a href=/d>D</a></div>";
    assert_text(paths_of(*state, grid, SELECTORS(.link = "body > div:nth-child(1) > p:nth-child(2) > a")),
                "/a /b /c /d");
    const char *columns = "<div class=news><p><a href=/a>A</a><p><a href=/b>B</a></div><div class=shop><p><a "
                          "href=/c>C</a><p><a href=/d>D</a><p><a href=/e>E</a></div>";
    assert_text(paths_of(*state, columns, SELECTORS(.link = "body > div:nth-child(1) > p:nth-child(2) > a")), "/a /b");
}

static void a_selector_that_matches_nothing_is_named(void **state)
{
    assert_text(links_of(*state, home, SELECTORS(.item = ".story", .link = "a")).problem,
                "the item selector \".story\" matches nothing");
    assert_text(links_of(*state, home, SELECTORS(.item = "article", .link = "h3 a")).problem,
                "the link selector \"h3 a\" matches nothing with a link in the items");
    assert_text(links_of(*state, home, SELECTORS(.link = ".when")).problem,
                "the link selector \".when\" matches nothing with a link");
    /* Not even by widening it to the menu. */
    assert_int_equal(links_of(*state, home, SELECTORS(.link = "ul > li:nth-child(9) > a")).count, 0);
    const struct page_links links = links_of(*state, home, SELECTORS(.item = "article", .date = "time"));
    assert_int_equal(links.count, 3);
    assert_text(links.problem, "the date selector \"time\" matches nothing");
    assert_non_null(
        strstr(links_of(*state, "<div id=app></div><script src=/app.js></script>", NULL).problem, "scripts"));
}

static void selectors_are_checked_without_a_page(void **state)
{
    (void)state;
    assert_ok(page_selectors_check(SELECTORS(.item = "article", .link = "")));
    assert_fails(page_selectors_check(SELECTORS(.item = "article", .date = "b:visible")), ST_INVALID,
                 "the date selector \"b:visible\": :visible is not supported");
}

static void articles_are_found_in_other_layouts(void **state)
{
    static const char *const cases[][2] = {
        { "<ul><li><a href=/n/1>渡轮恢复运营岛民欢迎</a><li><a href=/n/2>学校洪水之后重新开学</a><li><a "
          "href=/n/3>帆船赛因大风取消</a></ul>"
          "<p><a href=/local>本地</a>",
          "/n/1 /n/2 /n/3" },
        { "<base href=/news/><a href='story.php?id=7'>Ferry</a> <a href='list.php?cat=2'>Local</a>",
          "/news/story.php?id=7" },
        { "<article><h2>Ferry returns</h2><a href=/ferry>Read more</a></article>", "/ferry" },
        { "<div><header><h2><a href=/ferry>Ferry returns to the island</a></h2></header></div>", "/ferry" },
        { "<body class=nav-open><div class=ad-layout><a href=/2026/03/ferry><img src=/f.jpg></a><a "
          "href=/2026/03/ferry#talk>3</a>",
          "/2026/03/ferry" },
        { "<meta name=robots content=nofollow><a href=/2026/03/ferry>Ferry returns to the island</a>", "" },
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_text(paths_of(*state, cases[i][0], NULL), cases[i][1]);
}

static void one_articles_links_are_one_item(void **state)
{
    const struct page_links links = links_of(
        *state,
        "<a href=/81234><div style='background-image: url(\"/ferry.jpg\")'></div></a><a href=/81235>Another one</a>"
        "<li><a href=/81234/><span>Travel</span><h3>Ferry returns</h3><p>After three weeks.</p></a><time "
        "datetime=2026-03-02T08:30Z>today</time>",
        NULL);
    assert_int_equal(links.count, 2);
    assert_text(links.items[0].title, "Ferry returns");
    assert_text(links.items[0].image, SITE "/ferry.jpg");
    assert_text(clock_iso(*state, links.items[0].published_at), "2026-03-02T08:30:00Z");
}

static void links_past_the_limit_are_left_out(void **state)
{
    struct buf html = buf_in(*state);
    for (int i = 0; i < 6000; i++)
        buf_printf(&html, "<li><a href=/%d>Story</a>", 10000 + i);
    const struct page_selectors *const ways[] = { NULL, SELECTORS(.item = "li") };
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        const struct page_links links = links_of(*state, buf_text(&html), ways[i]);
        assert_int_equal(links.count, PAGE_LINKS_MAX);
        assert_text(links.items[PAGE_LINKS_MAX - 1].url, SITE "/10499");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(every_way_of_pointing_at_the_cards_gives_the_same),
        TEST(a_copied_selector_widens_to_its_list_and_no_further),
        TEST(a_selector_that_matches_nothing_is_named),
        TEST(selectors_are_checked_without_a_page),
        TEST(articles_are_found_in_other_layouts),
        TEST(one_articles_links_are_one_item),
        TEST(links_past_the_limit_are_left_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
