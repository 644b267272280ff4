#include <fnmatch.h>

#include "app/core/rule.h"
#include "tests/unit/check.h"

static bool holds(enum rule_field field, const char *pattern, const char *text)
{
    struct rule rule = { .id = 1, .drops = true };
    rule.patterns[field] = pattern;
    struct rule_set set;
    assert_ok(rule_check(&test_arena, (struct text_list){ 0 }, &rule));
    assert_ok(rule_set_make(&test_arena, &rule, 1, &set));
    const struct rule_subject subject = { 1, text, text, text, { &text, text != NULL } };
    return rule_set_judge(&test_arena, &set, &subject).dropped_by == 1;
}

static void patterns_match_as_a_person_expects(void **state)
{
    (void)state;
    static const struct {
        enum rule_field field;
        bool holds;
        const char *pattern, *text;
    } cases[] = {
        { RULE_TITLE, true, "komercni SDELENI", "Komerční sdělení: Nové boty" },
        { RULE_TITLE, false, "ad", "A bad road" },
        { RULE_TITLE, false, "[ad]", "An ad is banned" },
        { RULE_TITLE, true, "[ad]", "[AD] Shoes" },
        { RULE_TITLE, true, "covid 19", "Covid-19’s toll" },
        { RULE_TITLE, true, "horoskop*", "Horoskopy na dnes" },
        { RULE_TITLE, false, "horoskop *", "Horoskopy na dnes" },
        { RULE_TITLE, true, "best * deals", "The best deals" },
        { RULE_TITLE, false, "best * deals", "Deals are best" },
        { RULE_TITLE, true, "广告", "这是广告内容" },
        { RULE_TITLE, true, "РЕКЛАМА", "Это реклама" },
        { RULE_AUTHOR, true, "brand studio", "The Brand Studio team" },
        { RULE_AUTHOR, false, "studio", NULL },
        { RULE_TAG, true, "premium", "Prémium" },
        { RULE_TAG, false, "premium", "Premium bonds" },
        { RULE_TAG, true, "premium*", "Premium bonds" },
        { RULE_TAG, false, "广告", "广告业" },
        { RULE_URL, true, "/Názory/", "https://a.example/n%C3%A1zory/1" },
        { RULE_URL, true, "http://www.a.example/*/plus", "https://a.example/2026/plus/1" },
        { RULE_URL, false, "/plus/", "https://a.example/surplus/1" },
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        if (holds(cases[i].field, cases[i].pattern, cases[i].text) != cases[i].holds)
            fail_msg("\"%s\" on \"%s\"", cases[i].pattern, shown(cases[i].text));
}

static void stars_match_as_the_shells_do(void **state)
{
    uint64_t seed = 1;
    for (int round = 0; round < 3000; round++) {
        char pattern[8] = { 0 }, text[10] = { 0 };
        for (uint32_t i = 0, count = 1 + seeded_random(&seed, 6); i < count; i++)
            pattern[i] = "ab*"[seeded_random(&seed, 3)];
        for (uint32_t i = 0, count = 1 + seeded_random(&seed, 8); i < count; i++)
            text[i] = "ab"[seeded_random(&seed, 2)];
        if (!strpbrk(pattern, "ab"))
            continue;
        assert_int_equal(holds(RULE_TAG, pattern, text), fnmatch(pattern, text, 0) == 0);
        assert_int_equal(holds(RULE_URL, pattern, text), fnmatch(arena_printf(*state, "*%s*", pattern), text, 0) == 0);
    }
}

static void a_senseless_rule_is_refused(void **state)
{
    const struct {
        struct rule rule;
        const char *cause;
    } cases[] = {
        { { .drops = true }, "needs a url, title" },
        { { .patterns = { "*/*" }, .drops = true }, "url pattern needs a letter" },
        { { .patterns = { "https://" }, .drops = true }, "url pattern needs a letter" },
        { { .patterns = { NULL, " " }, .drops = true }, "title pattern needs a letter" },
        { { .patterns = { arena_printf(*state, "%0201d", 1) }, .drops = true }, "over 200 bytes" },
        { { .patterns = { "a" } }, "either drops" },
        { { .patterns = { "a" }, .category = "cars", .drops = true }, "either drops" },
        { { .patterns = { "a" }, .category = "carts" }, "\"carts\" is not one of" },
        { { .patterns = { "a" }, .category = "General" }, "cannot give" },
        { { .patterns = { "a" }, .label = "free" }, "paywalled or sponsored" },
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct rule rule = cases[i].rule;
        assert_fails(rule_check(*state, (struct text_list){ 0 }, &rule), ST_INVALID, cases[i].cause);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(patterns_match_as_a_person_expects),
        TEST(stars_match_as_the_shells_do),
        TEST(a_senseless_rule_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
