#include "jobs/parse/discover.h"
#include "jobs/parse/html_text.h"
#include "jobs/parse/picture.h"
#include "tests/unit/check.h"

static void markup_becomes_the_words_a_reader_sees(void **state)
{
    static const char *const cases[][2] = {
        { "<p>One</p><p>t<b>w</b>o<br>three</p>", "One two three" },
        { "a<script>if (1<2) x('</p>')</script><style>p{}</style><!-- <p> -->b", "a b" },
        { "&check; &NotEqualTilde; &#150; &#x1F600; &#55357;&#56832; &zwnj;&AElig;", "✓ ≂̸ – 😀 😀 \u200CÆ" },
        { "&copy 2026, ?a=1&copy=2, AT&T, &nosuch; &#0;&#99999999999;", "© 2026, ?a=1&copy=2, AT&T, &nosuch; �" },
        { "It&amp;#8217;s&amp;nbsp;so", "It’s so" },
        { "1 < 2 > 0, <3, <Parasite> wins, <https://a.example/>",
          "1 < 2 > 0, <3, <Parasite> wins, <https://a.example/>" },
        { "<o:p>Word</o:p> <x-card>card</x-card>", "Word card" },
        { "<a title=\"a > b\">Link</a> <a href=\"http://cut", "Link" },
        { "<figure><figcaption>Photo: desk</figcaption></figure>Story", "Story" },
        { "<figure><figcaption>Only a caption</figcaption></figure>", "Only a caption" },
        { "<video>No video here</video>Story <img class=\"wp-smiley\" alt=\"🎉\">", "Story 🎉" },
        { "<iframe src=\"x\">The story after a frame left open", "The story after a frame left open" },
        { "<![CDATA[Wrapped]]>", "Wrapped" },
        { " <p>&nbsp;</p> ", NULL },
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_text(html_text_line(*state, span_of(cases[i][0]), TEXT_HTML, 100), cases[i][1]);
}

static void unsure_text_keeps_what_is_not_clearly_markup(void **state)
{
    assert_text(html_text_line(*state, span_of("Use <b> &amp; <i>"), TEXT_UNSURE, 100), "Use <b> & <i>");
    assert_text(html_text_line(*state, span_of("Use <b>bold</b>"), TEXT_UNSURE, 100), "Use bold");
    assert_text(html_text_line(*state, span_of("<b>a</b> &amp;"), TEXT_PLAIN, 100), "<b>a</b> &amp;");
}

static void long_text_is_cut_but_never_inside_a_reference(void **state)
{
    struct buf html = buf_in(*state);
    for (int i = 0; i < 2000; i++)
        buf_add_text(&html, "&#x00000044F;");
    const char *line = html_text_line(*state, buf_span(&html), TEXT_HTML, 400);
    assert_int_equal(strlen(line), 399 * strlen("я") + strlen("…"));
    assert_null(strchr(line, '&'));
}

static void the_first_real_picture_is_taken_at_its_largest(void **state)
{
    static const char *const cases[][2] = {
        { "<IMG SRC=a.jpg><img src=b.jpg width=900>", "a.jpg" },
        { "<img src='a.jpg?w=1&amp;h=2'>", "a.jpg?w=1&h=2" },
        { "<img src='data:image/gif;base64,AA' data-src='a.jpg' width=1 height=1>", "a.jpg" },
        { "<img src=s.jpg srcset='w_300,h_200/m.jpg 300w, w_1200,h_800/l.jpg 1200w,m.jpg 600w'>",
          "w_1200,h_800/l.jpg" },
        { "<img srcset='s.jpg, l.jpg 2x'>", "l.jpg" },
        { "<video poster=p.jpg src=v.mp4>", "p.jpg" },
        { "<img src=avatar-sequel-review.jpg width=100%>", "avatar-sequel-review.jpg" },
        { "<img src=p.gif width=1 height=1><img src=q.gif style='display: none'><img src=a.jpg>", "a.jpg" },
        { "<img src=/core/emoji/1f389.png><img src=u.png class='photo avatar'><img src=/i/facebook.png>", NULL },
        { "<img src=//secure.gravatar.com/x><img src=//ads.example.org/b.jpg><img src=b.jpg width=728 height=90>",
          NULL },
        { "<img src=/~r/Courier/~4/abc><img src=javascript:x><img src=''><!-- <img src=a.jpg> -->", NULL },
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct picture picture = { 0 };
        picture_consider_html(*state, &picture, "https://a.example/", span_of(cases[i][0]));
        assert_text(picture.url, cases[i][1] ? arena_printf(*state, "https://a.example/%s", cases[i][1]) : NULL);
    }
}

static struct discovery discover(struct arena *arena, const char *html)
{
    struct discovery found;
    assert_ok(
        discover_feeds(arena, &(struct feed_input){ .body = span_of(html), .url = "https://a.example/" }, &found));
    return found;
}

static void a_pages_feeds_come_likeliest_first(void **state)
{
    const struct discovery found = discover(
        *state, "<meta charset=iso-8859-2><title>Home | X</title><base href=/en/>"
                "<meta property=og:site_name content='\xA3\xF3\x64\xBC &amp; Co'><a href=/about>About</a>"
                "<a href=/subscribe>RSS</a><a href=/rss/sport.xml>Sport</a><a href=/sitemap.xml>Map</a>"
                "<link rel=alternate type=application/rss+xml href=/comments/feed/>"
                "<link rel=alternate type=application/json href=/wp-json/><link rel=alternate href=/fr/>"
                "<link rel=alternate type=application/feed+json href=feed.json>"
                "<LINK REL='Alternate' TYPE='application/atom+xml' HREF='?f=1&amp;g=2'><a href=feed.json>J</a>");
    static const char *const paths[] = { "en/?f=1&g=2", "en/feed.json", "rss/sport.xml", "subscribe",
                                         "comments/feed/" };
    assert_int_equal(found.feeds.count, COUNT_OF(paths));
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        assert_text(found.feeds.items[i], arena_printf(*state, "https://a.example/%s", paths[i]));
    assert_text(found.site_name, "Łódź & Co");
    assert_text(discover(*state, "<title>Courier</title>").site_name, "Courier");
}

static void nesting_hides_no_feed(void **state)
{
    struct buf html = buf_in(*state);
    for (int i = 0; i < 100000; i++)
        buf_add_text(&html, "<div>");
    buf_add_text(&html, "<a href=/feed/>Follow</a>");
    assert_int_equal(discover(*state, buf_text(&html)).feeds.count, 1);
}

static void a_bot_check_is_told_from_a_story_about_one(void **state)
{
    (void)state;
    assert_true(discover_is_bot_check(span_of("<html><title>Just a moment...</title>")));
    assert_true(discover_is_bot_check(span_of("<script src='https://ct.captcha-delivery.com/c.js'></script>")));
    assert_false(discover_is_bot_check(span_of("<title>Courier</title><p>Just a moment... of your time")));
    assert_false(discover_is_bot_check(span_of("<rss><channel><title>Are you a robot? px-captcha</title>")));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(markup_becomes_the_words_a_reader_sees),
        TEST(unsure_text_keeps_what_is_not_clearly_markup),
        TEST(long_text_is_cut_but_never_inside_a_reference),
        TEST(the_first_real_picture_is_taken_at_its_largest),
        TEST(a_pages_feeds_come_likeliest_first),
        TEST(nesting_hides_no_feed),
        TEST(a_bot_check_is_told_from_a_story_about_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
