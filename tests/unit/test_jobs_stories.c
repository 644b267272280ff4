#include "app/store/story_copies.h"
#include "jobs/rank/board.h"
#include "jobs/rank/cluster.h"
#include "jobs/rank/score.h"
#include "tests/unit/check.h"

#define NOW INT64_C(1800000000)
#define WINDOW (4 * DAY)

static struct article_text made_up(struct arena *arena, int64_t id, uint32_t subject, unix_time at)
{
    const char *title = arena_printf(arena, "alder%u birch%u cedar%u own%d", subject, subject, subject, (int)id);
    return (struct article_text){ id, 1 + id % 5, at, "en", .title = span_of(title) };
}

static struct clusterer *through_bytes(struct arena *arena, struct clusterer *old, int64_t last_id)
{
    struct clusterer *fresh = clusterer_create(WINDOW);
    for (int64_t id = 1; id <= last_id; id++) {
        struct profile_term terms[2][PROFILE_TERMS_MAX];
        struct story_profile given = { .terms = terms[0] };
        struct story_profile taken = { .id = id, .terms = terms[1] };
        struct buf bytes = buf_in(arena);
        if (!clusterer_profile(old, id, &given))
            continue;
        profile_pack(&given, &bytes);
        assert_false(profile_unpack((struct span){ bytes.data, bytes.len - 1 }, &taken));
        assert_true(profile_unpack(buf_span(&bytes), &taken));
        assert_ok(clusterer_restore(fresh, &taken));
    }
    clusterer_free(old);
    return fresh;
}

static void restarts_lose_no_story(void **state)
{
    enum { ARTICLES = 600, SUBJECTS = 80 };
    struct clusterer *clusterer = clusterer_create(WINDOW);
    struct merge_list merges = { .arena = *state };
    int64_t firsts[SUBJECTS] = { 0 };
    int64_t expected[ARTICLES + 1];
    uint64_t seed = 1;
    for (int64_t id = 1; id <= ARTICLES; id++) {
        const uint32_t subject = seeded_random(&seed, SUBJECTS);
        const struct article_text article = made_up(*state, id, subject, NOW + id * MINUTE);
        expected[id] = firsts[subject] = firsts[subject] ? firsts[subject] : id;
        assert_ok(clusterer_add(clusterer, &article, &merges));
        if (!seeded_random(&seed, 40))
            clusterer = through_bytes(*state, clusterer, id);
    }
    merge_list_settle(&merges);
    for (int64_t id = 1; id <= ARTICLES; id++)
        assert_int_equal(merge_list_outcome(&merges, id), expected[id]);
    clusterer_free(clusterer);
}

static void a_full_clusterer_forgets_its_oldest_lone_stories_first(void **state)
{
    struct clusterer *clusterer = clusterer_create(WINDOW);
    struct profile_term terms[PROFILE_TERMS_MAX] = { { .key = 1, .weight = 1 } };
    const int64_t last = 3 * (int64_t)OPEN_STORIES_MAX;
    for (int64_t id = 1; id <= last; id++)
        assert_ok(
            clusterer_restore(clusterer, &(struct story_profile){ id, id == 1 ? 2 : 1, 0, NOW, NOW + id, 1, terms }));
    assert_ok(clusterer_advance(clusterer, NOW));
    struct story_profile found = { .terms = arena_alloc(*state, sizeof terms) };
    assert_true(clusterer_profile(clusterer, 1, &found));
    assert_false(clusterer_profile(clusterer, last - OPEN_STORIES_MAX, &found));
    assert_true(clusterer_profile(clusterer, last - OPEN_STORIES_MAX + 1, &found));
    assert_ok(clusterer_advance(clusterer, NOW + WINDOW + 2));
    assert_false(clusterer_profile(clusterer, 1, &found));
    clusterer_free(clusterer);
}

static void a_chain_of_merges_ends_at_its_last_story(void **state)
{
    struct merge_list merges = { .arena = *state };
    for (int64_t id = 1; id < 1000; id++)
        assert_true(merge_list_add(&merges, id, id + 1));
    merge_list_settle(&merges);
    for (int64_t id = 1; id <= 1000; id++)
        assert_int_equal(merge_list_outcome(&merges, id), 1000);
    assert_int_equal(merge_list_outcome(&merges, 2000), 2000);
}

/* One publisher for each age, which is in minutes. */
static struct story_facts covered(struct arena *arena, const int64_t *ages, size_t count)
{
    struct story_member *members = arena_alloc_array(arena, count, sizeof *members);
    for (size_t i = 0; i < count; i++)
        members[i] = (struct story_member){ .publisher = (int64_t)i + 1, .published_at = NOW - ages[i] * MINUTE };
    return (struct story_facts){ 1, members, count };
}

#define COVERED(...) covered(*state, (const int64_t[]){ __VA_ARGS__ }, COUNT_OF(((const int64_t[]){ __VA_ARGS__ })))

static void a_score_does_not_depend_on_when_it_is_worked_out(void **state)
{
    const struct story_facts story = COVERED(90, 20, 10, 5, 0);
    const struct score early = score_in_view(&story, view_named("all"), NOW);
    const struct score late = score_in_view(&story, view_named("all"), NOW + HOUR);
    assert_int_equal(early.top, late.top);
    assert_in_range(late.trending_until, early.trending_until - 1, early.trending_until + 1);
    assert_int_equal(score_in_view(&story, view_named("all"), early.trending_until + 2).trending_until, TIME_NONE);
}

static bool breaks(struct story_facts story, int64_t site_publishers)
{
    return score_breaking_until(&story, site_publishers, NOW) != TIME_NONE;
}

static void a_jump_is_measured_against_the_site_and_the_story(void **state)
{
    assert_true(breaks(COVERED(30, 20, 10), 12));
    assert_false(breaks(COVERED(30, 20, 10), 500));
    assert_false(breaks(COVERED(70, 20, 10), 12));
    assert_false(breaks(COVERED(200, 180, 150, 130, 110, 90, 70, 30, 20, 10), 12));
    assert_true(breaks(COVERED(900, 880, 850, 830, 810, 790, 770, 30, 20, 10), 12));
}

static void a_board_built_in_steps_is_the_board_built_at_once(void **state)
{
    enum { STORIES = 900, STEP = 30 };
    struct standing standings[STORIES];
    uint64_t seed = 2;
    for (size_t i = 0; i < STORIES; i++)
        standings[i] = (struct standing){ (int64_t)i + 1, NOW - seeded_random(&seed, WINDOW), seeded_random(&seed, 6) };
    const struct id_map none = { 0 };
    struct board whole = { 0 };
    struct board stepped = { 0 };
    bool moved = false;
    assert_ok(board_update(*state, &whole, &none, standings, STORIES, NOW, &moved));
    for (size_t i = 0; i < STORIES; i += STEP)
        assert_ok(board_update(*state, &stepped, &none, standings + i, STEP, NOW, &moved));
    assert_int_equal(stepped.count, BOARD_TOP_MAX);
    assert_memory_equal(stepped.items, whole.items, BOARD_TOP_MAX * sizeof *whole.items);
    assert_ok(board_update(*state, &stepped, &none, NULL, 0, NOW + DAY, &moved));
    assert_false(moved);
}

static bool are_copies(const char *title, const char *other_title, const char *summary, int64_t other_publisher)
{
    const struct copy_wording first =
        wording_of(&(struct article){ .title = title, .summary = summary, .publisher.id = 1 });
    const struct copy_wording second =
        wording_of(&(struct article){ .title = other_title, .summary = summary, .publisher.id = other_publisher });
    return wording_find_original(&first, 1, &second) == 0;
}

static void copies_are_told_from_rewrites(void **state)
{
    const char *blurb =
        arena_strdup(*state, "Sign up for our letter to get all of the best of the paper every morning");
    assert_true(
        are_copies("港でフェリーが座礁、乗客二百人を救助", "港でフェリーが座礁 乗客二百人を救助 (共)", NULL, 2));
    assert_false(
        are_copies("Port blast kills 14 and injures hundreds", "Port blast kills 25 and injures hundreds", NULL, 2));
    assert_false(are_copies("!", "?", NULL, 2));
    assert_true(are_copies("One thing", "Another", blurb, 2));
    assert_false(are_copies("One thing", "Another", blurb, 1));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(restarts_lose_no_story),
        TEST(a_full_clusterer_forgets_its_oldest_lone_stories_first),
        TEST(a_chain_of_merges_ends_at_its_last_story),
        TEST(a_score_does_not_depend_on_when_it_is_worked_out),
        TEST(a_jump_is_measured_against_the_site_and_the_story),
        TEST(a_board_built_in_steps_is_the_board_built_at_once),
        TEST(copies_are_told_from_rewrites),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
