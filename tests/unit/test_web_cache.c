#include "app/http/bucket.h"
#include "app/http/page_store.h"
#include "app/store/article_pack.h"
#include "app/store/endpoint.h"
#include "tests/unit/check.h"

#define SOME_TIME_MS INT64_C(1800000000000)

static int64_t spend_all(struct rate_bucket *bucket, int64_t rate, int64_t now_ms)
{
    int64_t allowed = 0;
    while (bucket_spend(bucket, rate, now_ms) == 0)
        allowed++;
    return allowed;
}

static void an_allowance_is_spent_at_once_and_comes_back_evenly(void **state)
{
    (void)state;
    struct rate_bucket bucket = { 0 };
    assert_int_equal(spend_all(&bucket, 7, SOME_TIME_MS), 7);
    assert_int_equal(bucket_spend(&bucket, 7, SOME_TIME_MS), 9);
    assert_int_equal(spend_all(&bucket, 7, SOME_TIME_MS + 9000), 1);
    assert_int_equal(spend_all(&bucket, 7, SOME_TIME_MS + 3600000), 7);
    assert_int_equal(spend_all(&bucket, 7, SOME_TIME_MS), 7); /* the clock was set back */
}

static void only_other_machines_requests_are_charged_again(void **state)
{
    (void)state;
    struct rate_bucket bucket = { 0 };
    for (int request = 1; request <= 20; request++)
        assert_int_equal(bucket_due_report(&bucket, 100, SOME_TIME_MS), request % 10 ? 0 : 10);
    bucket_learn_total(&bucket, 100, SOME_TIME_MS, 50); /* our two reports, answered out of order */
    bucket_learn_total(&bucket, 100, SOME_TIME_MS, 10);
    assert_int_equal(spend_all(&bucket, 100, SOME_TIME_MS), 70);
}

static void a_crowd_does_not_push_out_a_client_that_is_over_its_limit(void **state)
{
    struct shared *shared = arena_alloc(*state, sizeof *shared);
    spend_all(bucket_find(shared, 1), 60, SOME_TIME_MS);
    for (uint64_t client = 2; client < 20 * COUNT_OF(shared->buckets); client++)
        assert_int_equal(bucket_spend(bucket_find(shared, client), 60, SOME_TIME_MS), 0);
    assert_int_equal(spend_all(bucket_find(shared, 1), 60, SOME_TIME_MS), 0);
}

static void a_process_keeps_pages_within_its_budget(void **state)
{
    static struct page_store store;
    for (int number = 1; number <= 3000; number++) {
        const struct span body = span_of(arena_printf(*state, "%9000d", number));
        page_store_put(&store, FINGERPRINT(body),
                       &(struct cached_page){ number, { .headers = span_of("H"), .body = body } });
        const struct cached_page kept = page_store_get(&store, FINGERPRINT(body));
        assert_true(kept.made_ms == number && span_equal(kept.reply.body, body) && span_is(kept.reply.headers, "H"));
        assert_true(store.bytes <= 5 * MIB);
    }
    assert_true(store.bytes > 4 * MIB);
    page_store_free(&store);
    assert_int_equal(store.bytes, 0);
}

static struct span packed(struct arena *arena, const struct article *article)
{
    struct buf bytes = buf_in(arena);
    article_pack(&bytes, article);
    return buf_span(&bytes);
}

static void a_packed_article_reads_back_whole_or_not_at_all(void **state)
{
    const struct text_list two = { (const char *const[]){ "a", "" }, 2 };
    const struct article article = { 256,   -1,  "https://a/", "Žár", "",     NULL, "cs",
                                     { 0 }, two, two,          two,   "3f9c", 255,  { 7, "P", "https://p/" } };
    const struct span bytes = packed(*state, &article);
    struct article read;
    assert_true(article_unpack(*state, bytes, &read));
    assert_true(read.id == 256 && read.published_at == -1 && !read.author && !read.regions.count);
    assert_true(span_equal(packed(*state, &read), bytes));
    for (size_t len = 0; len < bytes.len; len++) {
        char *cut = memcpy(arena_bytes(*state, len), bytes.data, len);
        assert_false(article_unpack(*state, (struct span){ cut, len }, &read));
    }
}

static void positions_sort_as_their_bytes_do(void **state)
{
    static const struct position ascending[] = { { -5, 9 }, { 0, 1 }, { 0, 255 }, { 0, 256 }, { 1, 1 }, { 256, 0 } };
    struct buf bytes = buf_in(*state);
    for (size_t i = 0; i < COUNT_OF(ascending); i++)
        article_pack_position(&bytes, ascending[i]);
    article_pack_position(&bytes, POSITION_START);
    for (size_t i = 0; i < COUNT_OF(ascending); i++)
        assert_true(memcmp(bytes.data + 16 * i, bytes.data + 16 * (i + 1), 16) < 0);
}

static void a_server_is_named_in_any_usual_way(void **state)
{
    static const char *const cases[][2] = {
        { "cache", "cache 1 (absent) (absent) 0" },
        { "[::1]:7000", "::1 7000 (absent) (absent) 0" },
        { "/run/a b.sock", "/run/a b.sock 0 (absent) (absent) 0" },
        { "REDIS://me:p%40ss@cache:7000/3", "cache 7000 me p@ss 3" },
        { "redis://:secret@cache", "cache 1 (absent) secret 0" },
        { "unix:/run/r.sock?db=2", "/run/r.sock 0 (absent) (absent) 2" },
    };
    struct endpoint got;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_ok(endpoint_parse(*state, "key", cases[i][0], 1, &got));
        assert_text(arena_printf(*state, "%s %d %s %s %d", got.host, got.port, shown(got.user), shown(got.password),
                                 (int)got.database),
                    cases[i][1]);
    }
    assert_fails(endpoint_parse(*state, "key", "cache:0", 1, &got), ST_INVALID, "key: expected");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(an_allowance_is_spent_at_once_and_comes_back_evenly),
        TEST(only_other_machines_requests_are_charged_again),
        TEST(a_crowd_does_not_push_out_a_client_that_is_over_its_limit),
        TEST(a_process_keeps_pages_within_its_budget),
        TEST(a_packed_article_reads_back_whole_or_not_at_all),
        TEST(positions_sort_as_their_bytes_do),
        TEST(a_server_is_named_in_any_usual_way),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
