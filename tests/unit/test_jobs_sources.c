#include "jobs/fetch/add_source.h"
#include "jobs/fetch/link_header.h"
#include "jobs/fetch/origin.h"
#include "jobs/fetch/paging.h"
#include "jobs/fetch/sitemap.h"
#include "jobs/parse/json_path.h"
#include "tests/unit/check.h"

static bool append_value(void *context, struct json_object *value)
{
    buf_printf(context, "%s;", json_object_get_string(value));
    return true;
}

static void paths_lead_to_values(void **state)
{
    static const char *const cases[][2] = {
        { "a.b[0].c", "1;" },       { "$.a.b.1.c", "2;" }, { ".a.b[-1]['c']", "2;" },
        { "a.b[*].c", "1;2;" },     { "a.b[].c", "1;2;" }, { "m.*", "x;y;" },
        { "[\"x.y|z\"]", "dots;" }, { "$ref", "r;" },      { "no | off|blank | m.p|$ref", "x;" },
        { "a.b[2].c", "" },         { "a.b[-3]", "" },     { "m.p.q[0]", "" },
    };
    struct json_object *root = NULL;
    assert_ok(
        json_read(span_of("{\"a\":{\"b\":[{\"c\":1},{\"c\":2}]},\"m\":{\"p\":\"x\",\"q\":\"y\"},\"x.y|z\":\"dots\","
                          "\"$ref\":\"r\",\"off\":false,\"blank\":\"\"}"),
                  &root));
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct buf found = buf_in(*state);
        assert_ok(json_path_check(span_of(cases[i][0])));
        json_path_each(root, span_of(cases[i][0]), append_value, &found);
        assert_text(span_dup(*state, buf_span(&found)), cases[i][1]);
    }
    json_object_put(root);

    static const char *const wrong[] = { "", "a.", "a..b", "a[0", "a]", "a[0]b", "a|", "|a", "a[\"b]" };
    for (size_t i = 0; i < COUNT_OF(wrong); i++)
        assert_fails(json_path_check(span_of(wrong[i])), ST_INVALID, "is not a path");
}

static void a_link_header_is_read_by_its_grammar(void **state)
{
    static const char *const cases[][2] = {
        { "</a>; rel=prev, </b,c>;REL=\"last Next\"", "/b,c" },
        { "</a>; title=\"\\\"; rel=next, <x>\"; rel=prev,</b> ; rel = next", "/b" },
        { "</a>; rel=\"next-archive\"", "" },
        { "</a>; title=\"\\", "" },
        { NULL, "" },
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_text(span_dup(*state, link_header_find(cases[i][0], "next")), cases[i][1]);
}

static void an_origin_is_a_scheme_a_host_and_a_port(void **state)
{
    assert_text(origin_of(*state, "http://me:pw@a.example:81/b?c"), "http://a.example:81");
    assert_true(origin_is_same("https://a.example/x", "https://me@a.example/y"));
    static const char *const others[] = { "http://a.example/", "https://a.example:8443/", "https://www.a.example/",
                                          "https://a.example@b.example/", NULL };
    for (size_t i = 0; i < COUNT_OF(others); i++)
        assert_false(origin_is_same("https://a.example/", others[i]));
}

static void a_page_parameter_is_counted_on_and_the_others_stay(void **state)
{
    const struct recipe recipe = { SOURCE_JSON, { [RECIPE_PAGE_PARAM] = "page" } };
    const struct fetch_reply reply = { .url = "https://a.example/api?page=0&per_page=5&q=a%26b" };
    assert_text(paging_next(*state, &recipe, &reply, &(struct feed){ .count = 5 }),
                "https://a.example/api?per_page=5&q=a%26b&page=1");
}

static void wordpress_posts_are_found_from_any_of_its_addresses(void **state)
{
    static const char *const cases[][2] = {
        { "https://a.example/blog", "https://a.example/blog/wp-json/wp/v2/posts" },
        { "https://a.example/wp-json/", "https://a.example/wp-json/wp/v2/posts" },
        { "https://a.example/index.php?rest_route=/", "https://a.example/index.php?rest_route=/wp/v2/posts" },
        { "https://a.example/wp-json/wp/v2/posts?tags=3", "https://a.example/wp-json/wp/v2/posts?tags=3" },
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_text(probe_wordpress_posts(*state, cases[i][0]), cases[i][1]);
}

static void an_index_gives_the_children_that_list_articles(void **state)
{
    (void)state;
    struct feed_link blog[] = {
        { "https://news.example/post-sitemap.xml", 10 * DAY },
        { "https://news.example/post-sitemap2.xml", 99 * DAY },
        { "https://news.example/page-sitemap.xml", 100 * DAY },
        { "https://news.example/post_tag-sitemap.xml", 100 * DAY },
    };
    assert_int_equal(sitemap_choose_children(&(struct feed){ .links = blog, .link_count = COUNT_OF(blog) }), 1);
    assert_text(blog[0].url, "https://news.example/post-sitemap2.xml");

    struct feed_link paper[] = { { "https://a.example/newsletters.xml", 9 * DAY },
                                 { "https://a.example/map?type=news", TIME_NONE } };
    assert_int_equal(sitemap_choose_children(&(struct feed){ .links = paper, .link_count = COUNT_OF(paper) }), 1);
    assert_text(paper[0].url, "https://a.example/map?type=news");
}

static void an_undated_sitemap_gives_both_its_ends(void **state)
{
    struct feed_link links[3 * SITEMAP_PAGES_MAX];
    for (size_t i = 0; i < COUNT_OF(links); i++)
        links[i] = (struct feed_link){ arena_printf(*state, "%zu", i), TIME_NONE };
    assert_int_equal(sitemap_choose_pages(&(struct feed){ .links = links, .link_count = COUNT_OF(links) }),
                     SITEMAP_PAGES_MAX);
    assert_text(links[0].url, "0");
    assert_text(links[SITEMAP_PAGES_MAX - 1].url, "299");
}

static void a_recipe_is_stored_as_it_was_given(void **state)
{
    const struct recipe given = { SOURCE_PAGE, { [RECIPE_ITEM] = "a[title=\"é\\\"\"]", [RECIPE_DATE] = "time" } };
    struct recipe read;
    assert_ok(recipe_unpack(*state, span_of("Page"), span_of(recipe_pack(*state, &given)), &read));
    assert_int_equal(read.kind, SOURCE_PAGE);
    for (size_t i = 0; i < RECIPE_FIELDS; i++)
        assert_text(read.fields[i], given.fields[i]);
    static const char *const wrong[] = { "{\"itme\":\"a\"}", "{\"item\":1}", "[]", "null", "{" };
    for (size_t i = 0; i < COUNT_OF(wrong); i++)
        assert_fails(recipe_unpack(*state, span_of("page"), span_of(wrong[i]), &read), ST_INVALID, "options");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(paths_lead_to_values),
        TEST(a_link_header_is_read_by_its_grammar),
        TEST(an_origin_is_a_scheme_a_host_and_a_port),
        TEST(a_page_parameter_is_counted_on_and_the_others_stay),
        TEST(wordpress_posts_are_found_from_any_of_its_addresses),
        TEST(an_index_gives_the_children_that_list_articles),
        TEST(an_undated_sitemap_gives_both_its_ends),
        TEST(a_recipe_is_stored_as_it_was_given),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
