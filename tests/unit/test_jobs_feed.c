#include "jobs/parse/feed.h"
#include "tests/unit/check.h"

#define SITE "https://a.example/"
#define NEXT "<item><title>Next</title><link>/next</link><guid isPermaLink=\"false\"><![CDATA[2]]></guid></item>"

static enum status try_parse(struct arena *arena, const char *body, size_t max_items, struct feed *out)
{
    return feed_parse(arena, &(struct feed_input){ span_of(body), SITE "feeds/main", NULL, NULL, max_items }, out);
}

static struct feed parse(struct arena *arena, const char *body)
{
    struct feed feed;
    assert_ok(try_parse(arena, body, 1000, &feed));
    return feed;
}

/* An RSS item with these fields, whose faults must not harm the item after it. */
static struct item item_of(struct arena *arena, const char *fields)
{
    const struct feed feed =
        parse(arena, arena_printf(arena, "<rss><channel><item>%s</item>" NEXT "</channel></rss>", fields));
    if (feed.count != 2 || !text_equal(feed.items[1].title, "Next") || !text_equal(feed.items[1].url, SITE "next"))
        fail_msg("%zu items, or a harmed one, from %.200s", feed.count, fields);
    return feed.items[0];
}

static const char *repeated(struct arena *arena, const char *before, const char *piece, int times, const char *after)
{
    struct buf text = buf_in(arena);
    buf_add_text(&text, before);
    for (int i = 0; i < times; i++) {
        struct span rest = span_of(piece); /* "#" stands for the number */
        buf_add_span(&text, span_cut(&rest, "#"));
        if (rest.len)
            buf_printf(&text, "%d%s", i, rest.data);
    }
    buf_add_text(&text, after);
    return buf_text(&text);
}

static void rss_with_its_extensions(void **state)
{
    const struct feed feed =
        parse(*state, "<rss xmlns:m='https://search.yahoo.com/mrss' xmlns:atom='http://www.w3.org/2005/Atom'><channel>"
                      "<image><title>Logo</title><url>l.png</url><link>/logo</link></image><title>Courier</title>"
                      "<atom:link rel='self' href='/feeds/main'/><link>/</link><item><m:title>Caption</m:title>"
                      "<title>Ferry</title><link>\n /a?id=1&amp;utm_source=rss </link><guid> g1 </guid>"
                      "<dc:date>2020-01-01</dc:date><pubDate>Fri, 25 Dec 2026 10:30:00 +0100</pubDate>"
                      "<author>desk@a.example (City desk)</author><dc:creator>By Night desk</dc:creator>"
                      "<category>Boats</category><category>boats</category><m:keywords>river, dawn</m:keywords>"
                      "<description>&lt;p&gt;At dawn.&lt;/p&gt;</description><enclosure url='e.mp3' type='Audio/MPEG'/>"
                      "<m:group><m:content url='s.jpg' width='140'/><m:content url='l.jpg' width='460'/></m:group>"
                      "</item><language>en-gb</language></channel></rss>");
    const struct item *item = feed.items;
    assert_true(feed.format == FEED_RSS && feed.count == 1 && item->tags.count == 3 && item->media_count == 1);
    assert_text(feed.title, "Courier");
    assert_text(feed.home_url, SITE);
    assert_text(item->title, "Ferry");
    assert_text(item->summary, "At dawn.");
    assert_text(item->link, SITE "a?id=1&utm_source=rss");
    assert_text(item->url, SITE "a?id=1");
    assert_text(item->guid, "g1");
    assert_text(clock_iso(*state, item->published_at), "2026-12-25T09:30:00Z");
    assert_text(item->author, "City desk, Night desk");
    assert_text(item->tags.items[2], "dawn");
    assert_text(item->media[0].type, "audio/mpeg");
    assert_text(item->image, SITE "feeds/l.jpg");
    assert_text(item->language, "en-GB");
}

static void rdf_has_its_items_beside_the_channel(void **state)
{
    const struct feed feed =
        parse(*state, "<rdf:RDF xmlns='http://purl.org/rss/1.0/'><channel><title>C</title></channel>"
                      "<item rdf:about='" SITE "1'><dc:title>T</dc:title></item></rdf:RDF>");
    assert_text(feed.home_url, NULL);
    assert_text(feed.items[0].url, SITE "1");
    assert_text(feed.items[0].title, "T");
    assert_true(feed.items[0].published_at == TIME_NONE);
}

static void atom_with_bases_types_and_foreign_elements(void **state)
{
    const struct feed feed = parse(
        *state,
        "<a:feed xmlns:a='http://www.w3.org/2005/Atom' xml:base='/blog/' xml:lang='fr'><a:link rel='self' href='f'/>"
        "<a:link href='.'/><a:author><a:email>d@a.example</a:email><a:name>Desk</a:name></a:author>"
        "<a:entry xml:base='2026/'><a:source><a:title>Other</a:title><a:link href='other'/></a:source>"
        "<a:title type='text'>&lt;b>x&lt;/b></a:title><a:link rel='replies' href='r'/>"
        "<a:link type='application/pdf' href='p'/><a:link href='one'/><a:updated>2026-12-26T00:00:00Z</a:updated>"
        "<a:published>2026-12-25T00:00:00Z</a:published><a:category term='t1' label='Boats'/>"
        "<a:content type='xhtml' xml:base='i/'><div>1 &lt;b> <em>2</em><img src='p.jpg'/></div></a:content>"
        "</a:entry></a:feed>");
    const struct item *item = feed.items;
    assert_int_equal(feed.format, FEED_ATOM);
    assert_text(feed.home_url, SITE "blog/");
    assert_text(item->title, "<b>x</b>");
    assert_text(item->url, SITE "blog/2026/one");
    assert_text(item->summary, "1 <b> 2");
    assert_text(item->image, SITE "blog/2026/i/p.jpg");
    assert_text(item->author, "Desk");
    assert_text(item->tags.items[0], "Boats");
    assert_text(clock_iso(*state, item->published_at), "2026-12-25T00:00:00Z");
}

static void a_sitemap_gives_its_news_entries(void **state)
{
    const struct feed feed =
        parse(*state,
              "<urlset xmlns:n='http://www.google.com/schemas/sitemap-news/0.9'><url><loc>/about</loc></url><url>"
              "<loc>/1</loc><n:news><n:publication><n:name>Courier</n:name><n:language>deu</n:language></n:publication>"
              "<n:title>T</n:title></n:news><image:image><image:loc>/p</image:loc><image:title>P</image:title>"
              "</image:image></url></urlset>");
    assert_true(feed.format == FEED_SITEMAP && feed.count == 1);
    assert_text(feed.title, "Courier");
    assert_text(feed.language, "de");
    assert_text(feed.items[0].title, "T");
    assert_text(feed.items[0].url, SITE "1");
    assert_text(feed.items[0].image, SITE "p");
}

static void json_feed_with_values_of_the_wrong_shape(void **state)
{
    const struct feed feed = parse(
        *state,
        "\xEF\xBB\xBF{\"version\":\"https://jsonfeed.org/version/1.1\",\"items\":[null,7,{\"id\":12,\"url\":\"/1\","
        "\"title\":[],\"content_text\":\"a <b>c</b>\\u0000\",\"authors\":{\"name\":\"Desk\"},\"tags\":\"one\","
        "\"date_published\":1798191000,\"attachments\":[{\"url\":\"v.mp4\"},{\"url\":\"p.png\"}]},]}");
    assert_true(feed.format == FEED_JSON && feed.count == 1 && feed.items[0].published_at == 1798191000);
    assert_text(feed.items[0].guid, "12");
    assert_text(feed.items[0].title, "a <b>c</b>");
    assert_text(feed.items[0].author, "Desk");
    assert_text(feed.items[0].media[0].type, "video/mp4");
    assert_text(feed.items[0].image, SITE "feeds/p.png");
}

static void malformed_xml_loses_nothing(void **state)
{
    static const char *const cases[][2] = {
        { "<title>Q&A & 1 < 2 ]]> a<b c</title>", "Q&A & 1 < 2 ]]> a<b c" },
        { "<title>F&ecirc;te &nosuch; &#146;&#1;&#xFFFF;</title>", "Fête &nosuch; ’" },
        { "<title>a\x08z\x0C\xEF\xBF\xBFz</title>", "az z" },
        { "<TITLE>Case</Title>", "Case" },
        { "<title>Open", "Open" },
        { "<title><![CDATA[a]]]]><![CDATA[> &amp;]]></title>", "a]]> &" },
        { "<title>Misspelt</titel>", "Misspelt" },
        { "<title>One<br>two <b>three</i></title>", "One two three" },
        { "<title><![CDATA[Never ended</title>", "Never ended" },
        { "<title><![CDATA[<![CDATA[Twice]]>]]></title>", "Twice" },
        { "<title>T<!-- a -- b --><?php x ?></title><!-- never ended", "T" },
        { "<x:y a=1 b a='2' c=\"say \"hi\" now\"/></p><title>T</title>", "T" },
        { "<media:content url='p.jpg'><title>T</title>", "T" },
        { "<description><p>a<a href=\"x>b</a><li></description><title>T</title>", "T" },
        { "<related><item><title>Inner</title></item></related><title>T</title>", "T" },
        { "<title>It&amp;rsquo;s</title>", "It’s" },
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const struct item item = item_of(*state, arena_printf(*state, "%s<link>/1?a=1&copy=2</link>", cases[i][0]));
        assert_text(item.title, cases[i][1]);
        assert_text(item.url, SITE "1?a=1&copy=2");
    }
}

static void junk_and_missing_ends_around_items(void **state)
{
    static const char *const bodies[] = {
        "\n<br /><b>Warning</b>: in x.php<br />\n<?xml version='1.0'?><rss><channel>" NEXT NEXT "</channel></rss>",
        "<rss><channel>" NEXT NEXT "</channel></rss><script>a && b < c</script> cached",
        "<rss><channel>" NEXT NEXT "</channel></rss><?xml version='1.0'?><rss><channel>" NEXT "</channel></rss>",
        "<rss><channel>" NEXT "</channel></rss>" NEXT,
        "<rss><channel><title>Open" NEXT NEXT,
        "<rss><channel><item><title>No end</title>" NEXT "</channel></rss>",
        "<rss><channel>" NEXT NEXT "<item><title>Cut in the mi",
        "<rss><channel>" NEXT "<item><title>Next</title><link>/next</link><description><![CDATA[Cu",
    };
    for (size_t i = 0; i < COUNT_OF(bodies); i++) {
        const struct feed feed = parse(*state, bodies[i]);
        assert_int_equal(feed.count, 2);
        assert_text(feed.items[1].url, SITE "next");
        assert_text(feed.items[1].summary, NULL);
    }
}

/* A long run goes round libxml2, unless there is a carriage return near it. */
static void text_of_any_length_reads_alike(void **state)
{
    static const char *const shapes[][2] = {
        { "<guid>&#65;%s&amp;&eacute;%s&nosuch;%s</guid>", "A%s&\u00E9%s&nosuch;%s" },
        { "<guid><![CDATA[%s<&amp;]]>%s]]><?r?>%s</guid>", "%s<&amp;%s]]>%s" },
        { "<guid>%s\r\n%s & %s</guid>", "%s %s & %s" },
    };
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        for (int times = 1; times < 40; times++) {
            const char *texts[2];
            for (size_t side = 0; side < 2; side++) {
                struct buf text = buf_in(*state);
                for (struct span rest = span_of(shapes[i][side]); rest.len;) {
                    buf_add_span(&text, span_cut(&rest, "%"));
                    buf_add_text(&text, rest.len ? repeated(*state, "", "\u0436", times, "") : NULL);
                    rest = span_skip(rest, 1);
                }
                texts[side] = buf_text(&text);
            }
            assert_text(item_of(*state, arena_printf(*state, "<title>T</title>%s", texts[0])).guid, texts[1]);
        }
    }
}

static void no_entity_is_expanded(void **state)
{
    const struct feed feed = parse(*state, "<!DOCTYPE rss SYSTEM 'missing.dtd' [<!ENTITY a 'aaaa'><!ENTITY b '&a;&a;'>"
                                           "<!ENTITY c SYSTEM '" __FILE__ "'>]><rss><item><title>&b; &c;</title>");
    assert_text(feed.items[0].title, "&b; &c;");
}

static void the_best_link_is_found(void **state)
{
    static const char *const cases[][2] = {
        { "<guid>" SITE "g</guid>", SITE "g" },
        { "<guid isPermaLink='false'>" SITE "g</guid>", NULL },
        { "<guid>12345</guid><link/>", NULL },
        { "<link>javascript:alert(1)</link>", NULL },
        { "<guid>" SITE "g</guid><atom:link href='/atom'/><link>/rss</link>", SITE "rss" },
        { "<link>www.b.example/1</link>", "https://www.b.example/1" },
        { "<link><![CDATA[/1?a&amp;b]]></link>", SITE "1?a&b" },
        { "<link>/proxy</link><feedburner:origLink>" SITE "real</feedburner:origLink>", SITE "real" },
        { "<link>https://www.google.com/url?rct=j&amp;url=https%3A%2F%2Fa.example%2Freal</link>", SITE "real" },
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const struct item item = item_of(*state, arena_printf(*state, "<title>T</title>%s", cases[i][0]));
        assert_text(item.url, cases[i][1]);
        assert_true(!item.link == !item.url);
    }
}

static void summaries_add_to_the_title(void **state)
{
    static const char *const cases[][2] = {
        { "<description>Ferry</description>", NULL },
        { "<description><img src='a.jpg'></description><content:encoded>Body</content:encoded>", "Body" },
        { "<description>The post office shut. The post Ferry appeared first on C.</description>",
          "The post office shut." },
        { "<description>&amp;lt;p&amp;gt;Twice&amp;lt;/p&amp;gt;</description>", "Twice" },
        { "<media:group><media:description>Video</media:description></media:group>", "Video" },
        { "<media:content url='a.jpg'><media:description>Caption</media:description></media:content>", NULL },
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_text(item_of(*state, arena_printf(*state, "<title>Ferry</title>%s", cases[i][0])).summary, cases[i][1]);

    const struct item untitled = item_of(*state, repeated(*state, "<description>", "word ", 200, "</description>"));
    assert_text(untitled.title, repeated(*state, "", "word ", 18, "word…"));
    assert_in_range(strlen(untitled.summary), ITEM_SUMMARY_MAX - 5, ITEM_SUMMARY_MAX + 2);
}

static void the_largest_picture_wins(void **state)
{
    static const char *const cases[] = {
        "<media:thumbnail url='/s.jpg' width='90'/><description><![CDATA[<img src='/p.jpg'>]]></description>",
        "<itunes:image href='/cover.jpg'/><enclosure url='/p.jpg' type='audio/mpeg'/>",
        "<media:content url='/v.mp4'><media:thumbnail url='/p.jpg'/></media:content>",
        "<media:content url='https://0.gravatar.com/avatar/1' medium='image'/><image><url>/p.jpg</url></image>",
        "<enclosure url='/r' type='application/pdf'/><atom:link rel='enclosure' type='image/jpeg'>/p.jpg</atom:link>",
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_text(item_of(*state, arena_printf(*state, "<title>T</title>%s", cases[i])).image, SITE "p.jpg");
}

static void what_is_no_feed_is_named(void **state)
{
    static const char *const cases[][2] = {
        { " \n", "an empty reply" },
        { "<!DOCTYPE html><title>Feeds</title><pre><rss><channel></pre>", "an HTML page, not a feed" },
        { "<html><head><title>Just a moment...</title>", "blocked by a bot check" },
        { "<?xml version='1.0'?><Error>Denied</Error>", "starts with <Error>" },
        { "<opml><body/></opml>", "OPML" },
        { "<urlset><url><loc>/a</loc></url></urlset>", "no news entries" },
        { "<sitemapindex/>", "a sitemap index" },
        { "{\"error\":1}", "not a JSON Feed" },
        { "{\"items\":[", "cut short" },
        { "<rss version=\"2", "cut short" },
        { "Not found", "plain text" },
        { "%PDF-1.7", "a PDF" },
    };
    struct feed feed;
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_fails(try_parse(*state, cases[i][0], 10, &feed), ST_INVALID, cases[i][1]);
    assert_int_equal(parse(*state, "<rss><channel/></rss>").count, 0);
}

static void limits_hold(void **state)
{
    struct feed feed;
    assert_ok(try_parse(*state, "<rss>" NEXT NEXT "</rss>", 2, &feed));
    assert_true(feed.count == 2 && !feed.truncated);
    assert_ok(try_parse(*state, "<rss>" NEXT NEXT NEXT "</rss>", 2, &feed));
    assert_true(feed.count == 2 && feed.truncated);

    assert_text(item_of(*state, repeated(*state, "<title>", "<b>", 20000, "Deep</b></title>")).title, "Deep");
    assert_text(item_of(*state, repeated(*state, "<title", " a#=''", 20000, ">Wide</title>")).title, "Wide");
    assert_text(item_of(*state, repeated(*state, "<title>T</title>", "<a b=\"", 20000, "")).title, "T");
    assert_int_equal(
        item_of(*state, repeated(*state, "<title>T</title>", "<category>#</category>", 999, "")).tags.count,
        ITEM_TAGS_MAX);
    assert_fails(try_parse(*state, repeated(*state, "<rss>", "<a#/>", 30000, ""), 9, &feed), ST_TOO_LARGE, "names");
    assert_fails(try_parse(*state, repeated(*state, "{\"a\":", "[", 99, ""), 9, &feed), ST_TOO_LARGE, "nested");
    assert_fails(try_parse(*state, repeated(*state, "{\"a\":[", "{},", 70000, ""), 9, &feed), ST_TOO_LARGE, "objects");
}

static void running_out_of_memory_is_never_a_partial_feed(void **state)
{
    (void)state;
    enum status st = ST_NO_MEMORY;
    for (size_t limit = 0; st != ST_OK; limit += 4) {
        struct arena small = arena_make(limit);
        struct feed feed;
        st = try_parse(&small, "<rss xml:base='/b/'><title>Caf\xE9</title><link>/</link>" NEXT NEXT "</rss>", 9, &feed);
        assert_true(st == ST_NO_MEMORY || (st == ST_OK && feed.count == 2 && feed.title && feed.items[1].guid));
        arena_free(&small);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(rss_with_its_extensions),
        TEST(rdf_has_its_items_beside_the_channel),
        TEST(atom_with_bases_types_and_foreign_elements),
        TEST(a_sitemap_gives_its_news_entries),
        TEST(json_feed_with_values_of_the_wrong_shape),
        TEST(malformed_xml_loses_nothing),
        TEST(junk_and_missing_ends_around_items),
        TEST(text_of_any_length_reads_alike),
        TEST(no_entity_is_expanded),
        TEST(the_best_link_is_found),
        TEST(summaries_add_to_the_title),
        TEST(the_largest_picture_wins),
        TEST(what_is_no_feed_is_named),
        TEST(limits_hold),
        TEST(running_out_of_memory_is_never_a_partial_feed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
