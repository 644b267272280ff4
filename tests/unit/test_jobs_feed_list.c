#include "app/core/buf.h"
#include "jobs/parse/feed_list.h"
#include "tests/unit/check.h"

#define A "https://a.example/feed"
#define B "https://b.example/rss?x=1&y=2"

static const struct text_list extra = { (const char *const[]){ "boats" }, 1 };

static struct feed_list parse(struct arena *arena, const char *text)
{
    struct feed_list list;
    assert_ok(feed_list_parse(arena, span_of(text), extra, &list));
    return list;
}

/* Each feed as "address|title|region|category", then each problem, a line apiece. */
static const char *listed(struct arena *arena, const char *text)
{
    const struct feed_list list = parse(arena, text);
    struct buf out = buf_in(arena);
    for (size_t i = 0; i < list.count; i++) {
        const struct feed_list_entry *entry = &list.entries[i];
        buf_printf(&out, "%s|%s|%s|%s\n", entry->feed_url, span_of(entry->title).data, span_of(entry->region).data,
                   span_of(entry->category).data);
    }
    for (size_t i = 0; i < list.problems.count; i++)
        buf_printf(&out, "%s\n", list.problems.items[i]);
    return buf_text(&out);
}

static void opml_with_folders_and_faults(void **state)
{
    assert_text(listed(*state, "<?xml version='1.0' encoding='ISO-8859-2'?>\n<opml><body><outline text='Poland'>\n"
                               "<outline title='Tech'><outline text=\"\xA3 \"Q&A\" daily\" description=\"At <a "
                               "href=\"x\">y</a>\"\n XMLURL='" A "' category='/Mine'/></outline></outline>\n"
                               "<outline text='IT'><outline xmlUrl='" B "' category='/Mine,/Boats'>\n"
                               "<outline xmlUrl='feed://c.example/'/><outline xmlUrl='" A "'/><!-- a\nb -->\n"
                               "<outline\nxmlUrl='vfolder'/>"),
                A "|Ł \"Q&A\" daily|PL|technology\n" B "|||boats\nhttp://c.example/|||\n"
                  "line 8: \"vfolder\" is not an http(s) address\n");
}

static void our_own_exports_come_back_whole(void **state)
{
    static const char *const files[] = {
        "<opml><outline text='=A' xmlUrl='" A "' htmlUrl='https://a.example' publisher='The \"A\"' region='us-vt' "
        "category='boats' tier='low' timezone='Europe/Prague'/></opml>",
        "feed_url,title,publisher,site_url,region,category,tier,timezone\r\n" A
        ",'=A,\"The \"\"A\"\"\",https://a.example,us-vt,boats,low,Europe/Prague\r\n",
    };
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        const struct feed_list_entry entry = parse(*state, files[i]).entries[0];
        assert_text(arena_printf(*state, "%s %s %s %s %s %s %s", entry.title, entry.publisher, entry.site_url,
                                 entry.region, entry.category, entry.tier, entry.timezone),
                    "=A The \"A\" https://a.example/ US-VT boats low Europe/Prague");
    }
}

static void tables_as_spreadsheets_save_them(void **state)
{
    static const char *const files[] = {
        "url,name,country,topic\n" A ",Café,France,world\n" B ",\"B, daily\",,\n",
        "\xEF\xBB\xBFMy feeds;;;\r\n;;;\r\n Name ;FEED URL;Region;Category\r\nCafé; " A
        " ;fr;World\r\n;;;\r\nB, daily;" B,
        "sep=|\rRSS|Title|Notes|Region|Section\r" A "|Caf\xE9|x|FR|world\r" B "|B, daily||n/a\r",
        "Feeds\n\nFeed\tURL\tCountry\tCategory\nCafé\ta.example/feed\tFR\tworld\n\"B,\ndaily\"\t" B "\n",
        "1,Café," A ",FR,world\n2,\"B, daily\"," B ",,\n",
        "url,name,country,topic\n" A ",Café,FR,world\nurl,name,country,topic\n# later\n" B ",\"B, daily\"\n" A
        ",Again\n",
    };
    for (size_t i = 0; i < COUNT_OF(files); i++)
        assert_text(listed(*state, files[i]), A "|Café|FR|world\n" B "|B, daily||\n");

    static const char wide[] = "\xFF\xFEu\0r\0l\0\r\0\n\0a\0.\0e\0x\0";
    struct feed_list list;
    assert_ok(feed_list_parse(*state, (struct span){ wide, sizeof wide - 1 }, extra, &list));
    assert_text(list.entries[0].feed_url, "https://a.ex/");
}

static void a_bad_row_is_named_and_the_rest_kept(void **state)
{
    const struct feed_list list = parse(
        *state, "url,title,region,category,tier,tz\nftp://x.example/,\"Two\nlines\"\n,No address\n" B ",,Narnia\n" B
                ",,,gossip\n" B ",,,,top\n" B ",,,,,Mars\n" B ",a,b,c,d,e,f\n" B ",\"Open\n" A ",\"Good\"\n");
    static const char *const problems[] = {
        "line 2: \"ftp://x.example/\" is not",
        "line 4: no feed address",
        "line 5: region \"Narnia\"",
        "line 6: category \"gossip\"",
        "line 7: tier \"top\"",
        "line 8: time zone \"Mars\"",
        "line 9: 7 cells under 6",
        "line 10: a quote is never closed",
    };
    assert_int_equal(list.problems.count, COUNT_OF(problems));
    for (size_t i = 0; i < COUNT_OF(problems); i++)
        assert_text(arena_copy(*state, list.problems.items[i], strlen(problems[i])), problems[i]);
    assert_true(list.count == 1 && list.entries[0].line == 11);
}

static void plain_lists_as_people_write_them(void **state)
{
    assert_text(
        listed(*state, "My feeds\n# https://off.example/\n\n- " A "  # daily\n2. [Bee](" B ")\n• c.example\n"
                       "Dee news: <https://d.example/a,b>\ne.example/rss Eee\nhttp//f.example\nftp://g.example\n"),
        A "|||\n" B "|Bee||\nhttps://c.example/|||\nhttps://d.example/a,b|Dee news||\nhttps://e.example/rss|Eee||\n"
          "line 9: \"http//f.example\" is not an http(s) address\n"
          "line 10: \"ftp://g.example\" is not an http(s) address\n");
    assert_text(listed(*state, "https://a.example/?ids=1,2\n"), "https://a.example/?ids=1,2|||\n");
    assert_text(listed(*state, "https://a.example/tags/a,b/rss\n"), "https://a.example/tags/a,b/rss|||\n");
    assert_text(listed(*state, A ", " B "\n"), A "|||\n" B "|||\n");
    assert_text(listed(*state, A " " B "\n"), A "|||\n" B "|||\n");
}

static void what_is_no_list_is_named(void **state)
{
    static const char *const cases[][2] = {
        { "\n", "empty" },
        { "url,title\n", "no feed address" },
        { "<opml><body/></opml>", "no feed address" },
        { "<opml\xFF", "first tag is damaged" },
        { "Just some words.", "no feed address" },
        { "ftp://a.example/", "line 1" },
        { "<rss><channel><link>" A "</link>", "a feed, not a list" },
        { "<html><a href='" A "'>", "HTML" },
        { "PK\x03\x04", "save the list as CSV" },
    };
    struct feed_list list;
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_fails(feed_list_parse(*state, span_of(cases[i][0]), extra, &list), ST_INVALID, cases[i][1]);
    const struct span huge = { arena_alloc(*state, FEED_LIST_MAX_BYTES + 1), FEED_LIST_MAX_BYTES + 1 };
    assert_fails(feed_list_parse(*state, huge, extra, &list), ST_TOO_LARGE, "32 MB");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(opml_with_folders_and_faults),     TEST(our_own_exports_come_back_whole),
        TEST(tables_as_spreadsheets_save_them), TEST(a_bad_row_is_named_and_the_rest_kept),
        TEST(plain_lists_as_people_write_them), TEST(what_is_no_list_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
