#include "app/core/buf.h"
#include "jobs/parse/article_url.h"
#include "jobs/parse/extract.h"
#include "tests/unit/check.h"

#define SITE "https://www.reeftimes.example"
#define HERE SITE "/local/ferry-returns-to-the-island"
#define LD(json) "<script type='application/ld+json'>" json "</script>"
#define META(name, content) "<meta property='" name "' content='" content "'>"
#define PROSE "The ferry sailed again on Monday, three weeks after a storm broke the ramp on the pier."

static enum status try_page(struct arena *arena, const char *html, struct extracted *out)
{
    return extract_article(arena, &(struct page_input){ .body = span_of(html), .url = HERE }, out);
}

static struct extracted read_input(struct arena *arena, struct page_input input)
{
    struct extracted page;
    input.url = input.url ? input.url : HERE;
    assert_ok(extract_article(arena, &input, &page));
    return page;
}

static struct extracted read_page(struct arena *arena, const char *html)
{
    return read_input(arena, (struct page_input){ .body = span_of(html) });
}

static void assert_ferry(struct arena *arena, const char *html)
{
    const struct extracted page = read_page(arena, html);
    assert_text(page.item.title, "Ferry returns");
    assert_text(page.item.summary, PROSE);
    assert_text(clock_iso(arena, page.item.published_at), "2026-03-02T08:30:00Z");
    assert_text(page.item.image, SITE "/ferry.jpg");
    assert_text(page.item.author, "City desk");
    assert_true(page.is_article);
}

static void json_ld_is_read_through_its_graph(void **state)
{
    assert_ferry(*state,
                 LD("{broken") LD(
                     "//<![CDATA[\n{\"@graph\":["
                     "{\"@type\":\"NewsArticle\",\"headline\":\"A teaser\",\"url\":\"/other\"},"
                     "{\"@type\":[\"NewsArticle\"],\"headline\":\"Ferry returns\",\"mainEntityOfPage\":{\"@id\":\"" HERE
                     "\"},"
                     "\"description\":\"" PROSE "\n\",\"datePublished\":\"2026-03-02T09:30:00+01:00\","
                     "\"author\":[{\"@id\":\"#desk\"}],\"image\":{\"@id\":\"#main\"},},"
                     "{\"@id\":\"#desk\",\"name\":\"City desk\"},{\"@id\":\"#main\",\"url\":\"/ferry.jpg\"}]};\n//]]>")
                     META("og:title", "You will not believe what is back"));
}

static void open_graph_is_read_wherever_it_lands(void **state)
{
    assert_ferry(
        *state, "<head><div></div>" META("og:title", "Ferry returns | Reef Times") META("og:description", PROSE)
                    META("article:published_time", "2026-03-02T08:30:00Z") META("og:image", "/ferry.jpg")
                        META("article:author", "https://social.example/desk") "<meta name=author content='City desk'>");
}

static void microdata_is_read_without_that_of_comments(void **state)
{
    assert_ferry(*state,
                 "<div itemscope itemtype='http://schema.org/NewsArticle'>"
                 "<div itemscope itemtype='http://schema.org/Comment'><b itemprop=author>A reader</b></div>"
                 "<b itemprop='name headline'>Ferry returns</b><i itemprop=description>" PROSE "</i>"
                 "<meta itemprop=datePublished content=2026-03-02T08:30:00Z><link itemprop=image href=/ferry.jpg>"
                 "<p itemprop=author itemscope>Words: <b itemprop=name>City desk</b></p></div>");
}

static void a_page_with_no_metadata_is_read_itself(void **state)
{
    assert_ferry(
        *state,
        "<title>Ferry returns - Local - Reef Times</title><header><a href=/><h1>Reef Times</h1></a>"
        "<img src=/masthead.png><span class=date>9 March 2026</span></header><div><h1>Ferry returns</h1>"
        "<p class=byline>By <a rel=author href=/desk>City desk</a> <span>2 March 2026 08:30 (updated 3 March)</span>"
        "<figure><img src=/blank.gif data-src=/ferry.jpg><figcaption><p>" PROSE " Photo.</figcaption></figure>"
        "<p>" PROSE "</div><aside><time datetime=2026-01-01></time><img src=/other.jpg></aside>");
}

static void a_title_loses_the_sites_name_and_nothing_else(void **state)
{
    static const char *const cases[][2] = {
        { META("og:title", "Ferry returns – The Reef Times"), "Ferry returns" },
        { META("og:title", "Island Post: Ferry returns") META("og:site_name", "Island Post"), "Ferry returns" },
        { META("og:title", "Ferry returns | Travel") "<h1>Ferry returns</h1>", "Ferry returns" },
        { META("og:title", "渡轮恢复运营_海岛网") META("og:site_name", "海岛网"), "渡轮恢复运营" },
        { META("og:title", "Reef Times") "<h1>Ferry returns</h1>", "Ferry returns" },
        { META("og:title", "Two resign - and questions remain"), "Two resign - and questions remain" },
        { META("og:title", "Reef: the year that it turned white"), "Reef: the year that it turned white" },
        { META("og:title", "Vote - Reef Times sold") "<h1>Vote - Reef Times sold</h1>", "Vote - Reef Times sold" },
        { META("og:title", "Travel: Ferry returns") "<h1>Ferry returns</h1>", "Travel: Ferry returns" },
        { META("og:title", "Tom &amp;amp; the &lt;dialog&gt;"), "Tom & the <dialog>" },
        { "<title>reeftimes.example :: Ferry returns</title>", "Ferry returns" },
        { "<title>Ferry returns to the island | Local | Gazette</title><h1>Gazette</h1>",
          "Ferry returns to the island" },
        { "<title>Gazette</title><svg><title>Logo</title></svg><h1>Ferry <em>returns</em></h1>", "Ferry returns" },
        { LD("{\"@type\":\"Article\",\"headline\":\"Ferry news latest\"}")
              META("og:title", "Ferry returns") "<h1>Ferry returns</h1>",
          "Ferry returns" },
        { "<p>" PROSE, NULL },
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_text(read_page(*state, cases[i][0]).item.title, cases[i][1]);
}

static void a_date_with_a_zone_beats_one_without(void **state)
{
    static const char *const cases[][3] = {
        { LD("{\"@type\":\"Article\",\"datePublished\":\"2026-03-02T09:30\"}"), HERE, "2026-03-02T00:30:00Z" },
        { LD("{\"@type\":\"Article\",\"datePublished\":\"2026-03-02\"}")
              META("article:published_time", "2026-03-02T08:30Z"),
          HERE, "2026-03-02T08:30:00Z" },
        { "<h1>Ferry</h1><time>9 May 2026</time>", SITE "/2026/03/02/ferry", "2026-03-01T15:00:00Z" },
        { "<h1>Ferry</h1>", SITE "/2026/03/5-ferries", NULL },
        { META("article:modified_time", "2026-03-02T08:30Z"), HERE, "2026-03-02T08:30:00Z" },
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const struct page_input input = { .body = span_of(cases[i][0]), .url = cases[i][1], .timezone = "+09:00" };
        assert_text(clock_iso(*state, read_input(*state, input).item.published_at), cases[i][2]);
    }
}

static void a_canonical_address_must_be_an_article_of_the_same_site(void **state)
{
    static const char *const cases[][3] = {
        { HERE "?ref=home", HERE "?utm_source=page", HERE },
        { "https://m.reeftimes.example/a/81234", HERE, HERE },
        { SITE "/ferry/amp/", "/ferry/", SITE "/ferry/" },
        { SITE "/?p=7", "/ferry/", SITE "/ferry/" },
        { HERE, "http://www.reeftimes.example/local/ferry-returns-to-the-island", HERE },
        { HERE, "https://rival.example/local/ferry-returns-to-the-island", HERE },
        { HERE, "/", HERE },
        { HERE, "/local/", HERE },
        { HERE, "/latest-news", HERE },
        { HERE, "javascript:alert(1)", HERE },
        { SITE "/story.php?id=7", "/story.php", SITE "/story.php?id=7" },
        { SITE "/story.php?nr=7", "/story.php", SITE "/story.php?nr=7" },
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *html = arena_printf(*state, "<link rel=canonical href='%s'><h1>Ferry</h1>", cases[i][1]);
        const struct item item =
            read_input(*state, (struct page_input){ .body = span_of(html), .url = cases[i][0] }).item;
        assert_text(item.url, cases[i][2]);
        assert_text(item.link, cases[i][0]);
    }
}

static void robots_directives_for_us_are_obeyed(void **state)
{
    static const struct {
        const char *html, *header;
        bool noindex, noimageindex;
    } cases[] = {
        { "<meta name=ROBOTS content='follow,NoIndex'>", NULL, true, false },
        { "<meta name=tidings content=none>", NULL, true, false },
        { "<meta name=otherbot content=noindex>", NULL, false, false },
        { "<meta name=robots content='max-image-preview: none'>", NULL, false, true },
        { "", "otherbot: nofollow, noindex\nnoimageindex", false, true },
        { "", "unavailable_after: Friday, 25 Jun 2027 15:00:00 GMT, noindex", true, false },
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *html = arena_printf(*state, "%s" META("og:image", "/ferry.jpg"), cases[i].html);
        const struct extracted page =
            read_input(*state, (struct page_input){ .body = span_of(html), .robots_tag = cases[i].header });
        assert_int_equal(page.noindex, cases[i].noindex);
        assert_int_equal(page.noimageindex, cases[i].noimageindex);
        assert_int_equal(page.item.image == NULL, cases[i].noimageindex);
    }
}

static const char *repeated(struct arena *arena, const char *start, const char *part, size_t count)
{
    struct buf text = buf_in(arena);
    buf_add_text(&text, start);
    while (count--)
        buf_add_text(&text, part);
    return buf_text(&text);
}

static void lists_and_error_pages_are_no_articles(void **state)
{
    const char *const pages[] = {
        repeated(*state, "<h1>Local</h1>", "<h2><a href=/a>Another story from around the island</a></h2>", 6),
        "<title>Page not found | Reef Times</title><p>" PROSE,
        "<h1>Members</h1><input type=password>",
        LD("{\"@type\":\"CollectionPage\"}") META("og:type", "article") "<h1>Local</h1>",
    };
    for (size_t i = 0; i < COUNT_OF(pages); i++)
        assert_false(
            read_input(*state, (struct page_input){ .body = span_of(pages[i]), .url = SITE "/local" }).is_article);
}

static void a_legacy_encoding_is_read(void **state)
{
    assert_text(read_page(*state, "<meta charset=windows-1251><h1>\xCF\xE0\xF0\xEE\xEC</h1>").item.title, "Паром");
    const struct page_input input = { .body = span_of("<h1>P\xF8\xEDvoz</h1>"),
                                      .url = HERE,
                                      .content_type = "text/html; charset=iso-8859-2" };
    assert_text(read_input(*state, input).item.title, "Přívoz");
}

static void what_is_no_page_is_named(void **state)
{
    static const char *const cases[][2] = {
        { " \n", "an empty reply" },       { "%PDF-1.7", "a PDF" },
        { "{\"title\":\"<b>\"}", "JSON" }, { "<?xml version='1.0'?><rss></rss>", "a feed" },
        { "Not found", "plain text" },     { "<title>Just a moment...</title>", "bot check" },
    };
    struct extracted page;
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_fails(try_page(*state, cases[i][0], &page), ST_INVALID, cases[i][1]);
}

static void a_page_past_a_limit_is_refused(void **state)
{
    struct extracted page;
    assert_ok(try_page(*state, repeated(*state, "", "<div>", 500), &page));
    assert_ok(try_page(*state, repeated(*state, "", "<p>unclosed", 5000), &page));
    assert_fails(try_page(*state, repeated(*state, "", "<div>", 500000), &page), ST_TOO_LARGE, "512 deep");
    assert_fails(try_page(*state, repeated(*state, "", "<b></body><!---->", 100000), &page), ST_TOO_LARGE, "512 deep");
    assert_fails(try_page(*state, repeated(*state, "", "<br>", 300001), &page), ST_TOO_LARGE, "300000 elements");
    assert_fails(try_page(*state, repeated(*state, "<p>", "12345678", MIB), &page), ST_TOO_LARGE, "8 MiB");
    /* Each paragraph gets a copy of the open element, with its attribute. */
    struct buf copies = buf_in(*state);
    buf_printf(&copies, "%s'>%s", repeated(*state, "<p><b title='", "12345678", MIB / 8),
               repeated(*state, "", "<p>a", 1000));
    assert_fails(try_page(*state, buf_text(&copies), &page), ST_TOO_LARGE, "a page that takes");
}

/* Gumbo 0.10 fails an assertion on these; later releases read them. Either way the process goes on. */
static void markup_that_stops_gumbo_stops_only_that_page(void **state)
{
    static const char *const pages[] = { "<table><math><td><mo><select></table>", "<table><svg><desc><![CDATA[a]]> b" };
    for (size_t i = 0; i < COUNT_OF(pages); i++) {
        struct extracted page;
        const enum status st = try_page(*state, pages[i], &page);
        if (st != ST_OK)
            assert_fails(st, ST_INVALID, "the HTML parser gave up");
        assert_text(read_page(*state, "<h1>Next</h1>").item.title, "Next");
    }
}

static void an_address_tells_the_odds_of_an_article(void **state)
{
    static const char *const paths[][12] = {
        [ARTICLE_NEVER] = { "/", "/en/index.html", "/tag/a-very-long-tag-name", "/author/81234", "/2026/03/",
                            "/local/page/2", "/ferry-returns-to-the-island.pdf", "/login?next=/81234",
                            "/2026/03/02/ferry?comments=1" },
        [ARTICLE_UNSURE] = { "/local", "/world/middle-east", "/news/7", "/euro2028" },
        [ARTICLE_LIKELY] = { "/2026/03/ferry", "/a/81234.html", "/?p=7", "/ferry-returns-to-the-island/",
                             "/news/c4gz7k1xw9lo", "/category/2026/03/02/ferry", "/local-1.7287711" },
    };
    for (size_t odds = 0; odds < COUNT_OF(paths); odds++)
        for (const char *const *path = paths[odds]; *path; path++)
            if (article_url_odds(arena_printf(*state, SITE "%s", *path)) != odds)
                fail_msg("the odds of %s are not %zu", *path, odds);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(json_ld_is_read_through_its_graph),
        TEST(open_graph_is_read_wherever_it_lands),
        TEST(microdata_is_read_without_that_of_comments),
        TEST(a_page_with_no_metadata_is_read_itself),
        TEST(a_title_loses_the_sites_name_and_nothing_else),
        TEST(a_date_with_a_zone_beats_one_without),
        TEST(a_canonical_address_must_be_an_article_of_the_same_site),
        TEST(robots_directives_for_us_are_obeyed),
        TEST(lists_and_error_pages_are_no_articles),
        TEST(a_legacy_encoding_is_read),
        TEST(what_is_no_page_is_named),
        TEST(a_page_past_a_limit_is_refused),
        TEST(markup_that_stops_gumbo_stops_only_that_page),
        TEST(an_address_tells_the_odds_of_an_article),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
