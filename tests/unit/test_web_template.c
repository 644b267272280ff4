#include "app/core/utf8.h"
#include "app/http/template_parse.h"
#include "tests/unit/check.h"

/* The result, or the cause of the failure. */
static const char *fill(struct arena *arena, const char *text, struct slots slots)
{
    struct parsed_template parsed;
    struct buf out = buf_in(arena);
    enum status st = template_parse(arena, "t", span_of(text), &parsed);
    if (st == ST_OK)
        st = template_fill(&out, &parsed, slots);
    return st == ST_OK ? buf_text(&out) : status_cause(st);
}

static void every_template_keeps_the_rules(void **state)
{
    assert_true(TEMPLATE_COUNT > 0);
    for (size_t i = 0; i < TEMPLATE_COUNT; i++) {
        struct parsed_template parsed;
        assert_ok(template_parse(*state, templates[i].name, span_of(templates[i].text), &parsed));
    }
}

static void text_is_escaped(void **state)
{
    assert_text(
        fill(*state, "<p title=\"{{a}}\">{{a}}{{b}}</p>", SLOTS(slot_text("a", "<\"&'>é"), slot_text("b", NULL))),
        "<p title=\"&lt;&quot;&amp;&#39;&gt;é\">&lt;&quot;&amp;&#39;&gt;é</p>");
    assert_text(fill(*state, "{{a}}", SLOTS(slot_text("a", "{{a}}\t\n\x01\xFF\xEF\xBF\xBE\xC3"))), "{{a}}\t\n����");
    assert_text(fill(*state, "{{a}}", SLOTS(slot_text_as_html("a", "<b>&"))), "&amp;lt;b&amp;gt;&amp;amp;");
}

static void any_bytes_give_well_formed_text(void **state)
{
    uint64_t seed = 1;
    for (int round = 0; round < 2000; round++) {
        char bytes[24] = { 0 };
        for (size_t i = 0; i + 1 < sizeof bytes; i++)
            bytes[i] = (char)(1 + seeded_random(&seed, 255));
        const char *text = fill(*state, "{{a}}", SLOTS(slot_text("a", bytes)));
        assert_true(utf8_is_valid(span_of(text)));
        for (const char *c = text; *c; c++)
            assert_true((unsigned char)*c < ' ' ? strchr("\t\r\n", *c) != NULL : !strchr("<>\"'", *c));
    }
}

static void an_address_is_web_or_our_own(void **state)
{
    static const char *const cases[][2] = {
        { "https://a.org/?b=\"&c", "<a href=\"https://a.org/?b=&quot;&amp;c\">" },
        { "/", "<a href=\"/\">" },
        { "/news/latest", "<a href=\"/news/latest\">" },
        { "javascript:alert(1)", "" },
        { "data:text/html,x", "" },
        { "//a.org", "" },
        { "/\\a.org", "" },
        { "/\t/a.org", "" },
        { "latest", "" },
        { NULL, "" },
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_text(fill(*state, "{{#u}}<a href=\"{{u}}\">{{/u}}", SLOTS(slot_url("u", cases[i][0]))), cases[i][1]);
}

static void sections_nest(void **state)
{
    const char *text = "{{#a}}1{{^b}}2{{/b}}{{#b}}3{{/b}}{{/a}}{{^a}}4{{/a}}5";
    assert_text(fill(*state, text, SLOTS(slot_flag("a", true), slot_text("b", ""))), "125");
    assert_text(fill(*state, text, SLOTS(slot_flag("a", true), slot_text("b", "x"))), "135");
    assert_text(fill(*state, text, SLOTS(slot_html("a", NULL))), "45");
}

static void markup_comes_from_templates_and_carries_its_error(void **state)
{
    struct safe_html list = safe_html_make(*state);
    safe_html_add(&list, TEMPLATE_RSS_CATEGORY_XML, SLOTS(slot_text("name", "<")));
    assert_text(fill(*state, "<a>{{list}}</a>", SLOTS(slot_html("list", &list))), "<a><category>&lt;</category>\n</a>");
    safe_html_add(&list, TEMPLATE_RSS_CATEGORY_XML, SLOTS(slot_text("other", "")));
    assert_text(fill(*state, "{{list}}", SLOTS(slot_html("list", &list))),
                "rss_category.xml: the slot name is missing");
}

static void a_slot_must_suit_its_place(void **state)
{
    const char *wrong = "t: the slot a is of the wrong type for its place";
    assert_text(fill(*state, "<a HREF=\"{{a}}\">", SLOTS(slot_text("a", "/"))), wrong);
    assert_text(fill(*state, "<a title=\"{{a}}\">", SLOTS(slot_html("a", NULL))), wrong);
    assert_text(fill(*state, "{{a}}", SLOTS(slot_flag("a", true))), wrong);
}

static void unsafe_or_broken_templates_are_refused(void **state)
{
    static const char *const cases[][2] = {
        { "\n\n<a {{a}}>", "t line 3: a slot must be in text" },
        { "<{{a}}>", "must be in text" },
        { "<a title={{a}}>", "name=\"value\"" },
        { "<a title='{{a}}'>", "name=\"value\"" },
        { "<a onclick =\"{{a}}\">", "name=\"value\"" },
        { "<a href=\"java{{a}}\">", "must come first" },
        { "<a href=\"{{a}}{{a}}\">", "must come first" },
        { "<a onclick=\"{{a}}\">", "onclick is not allowed" },
        { "<a style=\"x\">", "style is not allowed" },
        { "<script>{{a}}</script>", "must be empty" },
        { "<STYLE>", "style element" },
        { "<!-- {{a}} -->", "comment" },
        { "<![CDATA[{{a}}]]>", "CDATA" },
        { "{{#a}}<a title=\"{{/a}}{{a}}\">", "end where it began" },
        { "{{#a}}{{/b}}", "not the open section" },
        { "{{/a}}", "not the open section" },
        { "{{#a}}", "left open" },
        { "<a", "left open" },
        { "{{", "a name" },
        { "{{{a}}}", "a name" },
        { "{{#a}}{{#a}}{{#a}}{{#a}}{{#a}}{{#a}}{{#a}}{{#a}}{{#a}}", "8 deep" },
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct parsed_template parsed;
        assert_fails(template_parse(*state, "t", span_of(cases[i][0]), &parsed), ST_FAILED, cases[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(every_template_keeps_the_rules),
        TEST(text_is_escaped),
        TEST(any_bytes_give_well_formed_text),
        TEST(an_address_is_web_or_our_own),
        TEST(sections_nest),
        TEST(markup_comes_from_templates_and_carries_its_error),
        TEST(a_slot_must_suit_its_place),
        TEST(unsafe_or_broken_templates_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
