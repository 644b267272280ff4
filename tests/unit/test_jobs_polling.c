#include "jobs/fetch/due_queue.h"
#include "jobs/fetch/guard.h"
#include "jobs/fetch/schedule.h"
#include "jobs/ingest/outlet.h"
#include "tests/unit/check.h"

static bool allows(const struct fetch_settings *settings, const char *text)
{
    struct network as_network;
    assert_true(network_parse(span_of(text), &as_network));
    return guard_allows(settings, &as_network.base);
}

/* Nothing is connected to: the guard is a pure function. */
static void the_guard_lets_only_public_addresses_through(void **state)
{
    (void)state;
    /* clang-format off */
    static const char *const public[] = {
        "9.255.255.255", "11.0.0.0", "100.63.255.255", "100.128.0.0", "172.15.255.255", "172.32.0.0", "198.20.0.0",
        "223.255.255.255", "2a00::1", "::ffff:11.0.0.1", "64:ff9b::b00:1",
    };
    static const char *const special[] = {
        "0.0.0.0", "10.255.0.1", "100.64.0.1", "127.8.8.8", "169.254.0.1", "172.31.255.255", "192.0.0.8",
        "192.168.1.1", "198.19.0.1", "224.0.0.1", "255.255.255.255", "::", "::1", "::10.0.0.1", "::ffff:10.0.0.1",
        "64:ff9b::a00:1", "64:ff9b:1::1", "2002:a00:1::", "2001::1", "2001:db8::1", "fd00::1", "fe80::1", "ff02::1",
    };
    /* clang-format on */
    for (size_t i = 0; i < COUNT_OF(public); i++) {
        assert_true(allows(&(struct fetch_settings){ .public = true }, public[i]));
        assert_false(allows(&(struct fetch_settings){ .public = false }, public[i]));
    }
    for (size_t i = 0; i < COUNT_OF(special); i++)
        assert_false(allows(&(struct fetch_settings){ .public = true }, special[i]));
}

static void the_guard_lets_listed_networks_and_ports_through(void **state)
{
    (void)state;
    struct network listed[2];
    assert_true(network_parse(span_of("10.16.0.0/12"), &listed[0]) &&
                network_parse(span_of("127.0.0.1:81"), &listed[1]));
    const struct fetch_settings settings = { .allow = { listed, COUNT_OF(listed) } };
    assert_true(allows(&settings, "10.31.255.255:443") && allows(&settings, "[::ffff:127.0.0.1]:81"));
    assert_false(allows(&settings, "10.32.0.0:443") || allows(&settings, "127.0.0.1:82") ||
                 allows(&settings, "[::1]:81"));
    assert_ok(guard_check_url(&settings, "http://a.localhost/"));
    assert_fails(guard_check_url(&settings, "http://localhost.example/"), ST_DENIED, "fetch.public is off");
    assert_fails(guard_check_url(&settings, "file:///feed.xml"), ST_DENIED, "not an http");
}

static void an_address_tells_its_site_and_its_outlet(void **state)
{
    static const char *const cases[][3] = {
        { "https://feeds.news.example.co.uk./rss", "example.co.uk", "example.co.uk" },
        { "https://name.github.io/feed", "name.github.io", "name.github.io" },
        { "https://www.name.substack.com/feed", "substack.com", "name.substack.com" },
        { "https://medium.com/feed/@Name", "medium.com", "medium.com/@name" },
        { "https://www.reddit.com/r/news.rss", "reddit.com", "reddit.com/news" },
        { "https://www.youtube.com/feeds/videos.xml?channel_id=UC1", "youtube.com", "youtube.com/uc1" },
        { "https://www.youtube.com/channel/UC1", "youtube.com", "youtube.com/uc1" },
        { "https://example.edu:8443/~name/blog", "example.edu", "example.edu/~name" },
        { "http://127.0.0.1:81/feed", "127.0.0.1", "127.0.0.1:81" },
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_text(domain_registrable(*state, cases[i][0]), cases[i][1]);
        assert_text(domain_of_outlet(*state, cases[i][0]), cases[i][2]);
    }
}

static void a_feeds_title_tells_its_outlets_name(void **state)
{
    assert_text(outlet_name(*state, "World news | The Courier", "thecourier.example"), "The Courier");
    assert_text(outlet_name(*state, "HBC News - Sport - Home", "hbc.example"), "HBC News");
    assert_text(outlet_name(*state, "Top stories: Harbour Evening Post", "hep.example"), "Harbour Evening Post");
    assert_text(outlet_name(*state, "Новости - Спорт", "vestnik.example"), "Новости - Спорт");
    assert_text(outlet_name(*state, NULL, "a.example"), NULL);
}

static void delays_are_spread_and_capped(void **state)
{
    (void)state;
    int64_t shortest = INT64_MAX;
    int64_t longest = 0;
    for (int i = 0; i < 2000; i++) {
        const int64_t delay = schedule_delay(TIER_MEDIUM, 0);
        shortest = delay < shortest ? delay : shortest;
        longest = delay > longest ? delay : longest;
    }
    assert_in_range(shortest, 810, 850);
    assert_in_range(longest, 950, 990);
    assert_in_range(schedule_delay(TIER_DORMANT, INT64_MAX), LONGEST_BACKOFF * 9 / 10, LONGEST_BACKOFF * 11 / 10);
}

static const char *take(struct due_queue *queue, struct arena *arena, int64_t now_ms, struct due_batch *batch)
{
    struct buf ids = buf_in(arena);
    assert_ok(due_queue_take(queue, arena, 4, now_ms, batch));
    for (size_t i = 0; i < batch->sources.count; i++)
        buf_add_int(&ids, batch->sources.items[i].id);
    return buf_text(&ids);
}

static void sites_take_turns(void **state)
{
    static const struct due_source due[] = { { .id = 1, .site = "big" },
                                             { .id = 2, .site = "big" },
                                             { .id = 3, .site = "big" },
                                             { .id = 4, .site = "one" },
                                             { .id = 5, .site = "other" } };
    struct due_queue queue;
    struct due_batch batch;
    assert_ok(due_queue_make(*state, (struct due_list){ due, COUNT_OF(due), 0 }, 0, &queue));
    assert_text(take(&queue, *state, 0, &batch), "1452");
    assert_text(take(&queue, *state, 0, &batch), "3");

    assert_ok(due_queue_make(*state, (struct due_list){ due, COUNT_OF(due), 0 }, 100, &queue));
    assert_text(take(&queue, *state, 0, &batch), "145");
    due_queue_put_back(&queue, batch.entries[1], 50);
    assert_int_equal(queue.ready_at_ms, 50);
    assert_text(take(&queue, *state, 49, &batch), "");
    assert_text(take(&queue, *state, 50, &batch), "4");
    assert_text(take(&queue, *state, 100, &batch), "2");
    assert_text(take(&queue, *state, 200, &batch), "3");
    assert_int_equal(queue.count, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_guard_lets_only_public_addresses_through),
        TEST(the_guard_lets_listed_networks_and_ports_through),
        TEST(an_address_tells_its_site_and_its_outlet),
        TEST(a_feeds_title_tells_its_outlets_name),
        TEST(delays_are_spread_and_capped),
        TEST(sites_take_turns),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
