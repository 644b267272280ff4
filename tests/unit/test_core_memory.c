#include "app/core/buf.h"
#include "app/core/gzip.h"
#include "app/core/key_map.h"
#include "app/core/utf8.h"
#include "tests/unit/check.h"

static void an_arena_remembers_its_ceiling_until_it_is_reset(void **state)
{
    (void)state;
    struct arena arena = arena_make(1000);
    assert_non_null(arena_alloc(&arena, 900));
    assert_ok(arena_status(&arena));
    assert_null(arena_alloc(&arena, 101));
    assert_non_null(arena_alloc(&arena, 100));
    assert_fails(arena_status(&arena), ST_NO_MEMORY, "out of memory");
    arena_reset(&arena);
    assert_ok(arena_status(&arena));
    assert_null(arena_alloc_array(&arena, SIZE_MAX / 2, 4));
    assert_null(arena_copy(&arena, "", SIZE_MAX));
    arena_free(&arena);
}

static void allocations_are_zeroed_aligned_and_apart(void **state)
{
    enum { COUNT = 400 };
    uint64_t seed = 1;
    for (int round = 0; round < 2; round++) {
        struct span blocks[COUNT];
        for (size_t i = 0; i < COUNT; i++) {
            const size_t size = 1 + seeded_random(&seed, i % 50 ? 3000 : 200000);
            assert_non_null(arena_bytes(*state, 1 + i % 7));
            char *bytes = arena_alloc(*state, size);
            assert_int_equal((uintptr_t)bytes % _Alignof(max_align_t), 0);
            assert_true(bytes[0] == 0 && bytes[size - 1] == 0);
            blocks[i] = (struct span){ memset(bytes, (int)(i % 100), size), size };
        }
        for (size_t i = 0; i < COUNT; i++)
            assert_true(blocks[i].data[0] == (char)(i % 100) && blocks[i].data[blocks[i].len - 1] == (char)(i % 100));
        arena_reset(*state);
    }
}

static void a_buffer_keeps_its_first_error(void **state)
{
    (void)state;
    struct buf buf = buf_on_heap(10);
    buf_add_text(&buf, "0123456789");
    assert_text(buf_text(&buf), "0123456789");
    buf_add_char(&buf, '!');
    buf_add_text(&buf, "");
    assert_fails(buf_status(&buf), ST_TOO_LARGE, "10 bytes");
    assert_null(buf_text(&buf));
    buf_clear(&buf);
    buf_add_int(&buf, -42);
    assert_text(buf_text(&buf), "-42");
    buf_free(&buf);

    char storage[4];
    buf = buf_over(storage, sizeof storage);
    buf_printf(&buf, "%s", "four");
    assert_int_equal(buf.status, ST_TOO_LARGE);
}

static void a_buffer_grows(void **state)
{
    struct buf buf = buf_in(*state);
    buf_add_int(&buf, INT64_MIN);
    buf_printf(&buf, "%5000d", 7);
    assert_int_equal(strlen(buf_text(&buf)), 5020);
    assert_true(span_starts(buf_span(&buf), "-9223372036854775808 ") && span_ends_fold(buf_span(&buf), " 7"));
}

static void a_cause_belongs_to_its_status(void **state)
{
    (void)state;
    enum status st = status_fail(ST_INVALID, "bad %s", "value");
    st = status_wrap(st, "line %d", 3);
    assert_text(status_cause(st), "line 3: bad value");
    assert_text(status_cause(ST_NOT_FOUND), "not found");
    status_forget();
    assert_text(status_cause(st), "invalid input");

    char quoted[4 * STATUS_CAUSE_SIZE + 1] = "";
    for (size_t at = 0; at + 3 < sizeof quoted; at += 3)
        memcpy(quoted + at, "\u20AC", 4);
    st = status_fail(ST_INVALID, "%s is no name!", quoted);
    st = status_wrap(st, "line %d", 3);
    const struct span cause = span_of(status_cause(st));
    assert_true(span_starts(cause, "line 3: \u20AC") && strstr(cause.data, "\u20AC is no name!") &&
                utf8_is_valid(cause));
}

static void a_failure_outlasts_the_next_if_it_is_kept(void **state)
{
    (void)state;
    const enum status st = status_blame_full_disk(status_fail(ST_UNAVAILABLE, "no room"));
    const struct status_kept failure = status_keep(status_wrap(st, "line %d", 3));
    assert_false(status_is_full_disk(status_fail(ST_UNAVAILABLE, "%s", failure.cause)));
    assert_true(status_is_full_disk(status_restore(&failure)));
    assert_text(status_cause(st), "line 3: no room");
}

static void a_map_finds_each_key(void **state)
{
    static int values[1000];
    struct key_map map;
    assert_ok(key_map_make(*state, COUNT_OF(values), &map));
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < COUNT_OF(values); i++) {
            void **slot = key_map_slot(&map, FINGERPRINT(span_of(arena_printf(*state, "%zu", i))));
            assert_ptr_equal(*slot, pass ? &values[i] : NULL);
            *slot = &values[i];
        }
    }
}

/* Stored keys depend on this: SHA-256 of each part after its length in eight bytes. */
static void fingerprints_never_change(void **state)
{
    (void)state;
    assert_memory_equal(FINGERPRINT(span_of("url"), span_of("example.org/a")).bytes,
                        "\x7c\x9d\x40\x42\x2b\xa3\x79\x43\x28\x7a\x0d\x82\xed\x61\x4f\x9d", 16);
    assert_false(fingerprint_equal(FINGERPRINT(span_of("ab"), span_of("c")), FINGERPRINT(span_of("a"), span_of("bc"))));
}

static void gzip_goes_there_and_back_within_a_limit(void **state)
{
    const struct span plain = span_of(arena_printf(*state, "%9000s", "end"));
    struct span packed;
    struct span unpacked;
    assert_ok(gzip_compress(*state, plain, &packed));
    assert_true(gzip_is_compressed(packed) && packed.len < 200);
    assert_ok(gzip_expand(*state, packed, plain.len, &unpacked));
    assert_true(span_equal(unpacked, plain));
    assert_fails(gzip_expand(*state, packed, plain.len - 1, &unpacked), ST_TOO_LARGE, "expands past");

    char *understated = span_dup(*state, packed);
    understated[packed.len - 3] = 0;
    assert_fails(gzip_expand(*state, (struct span){ understated, packed.len }, MIB, &unpacked), ST_INVALID, "damaged");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(an_arena_remembers_its_ceiling_until_it_is_reset),
        TEST(allocations_are_zeroed_aligned_and_apart),
        TEST(a_buffer_keeps_its_first_error),
        TEST(a_buffer_grows),
        TEST(a_cause_belongs_to_its_status),
        TEST(a_failure_outlasts_the_next_if_it_is_kept),
        TEST(a_map_finds_each_key),
        TEST(fingerprints_never_change),
        TEST(gzip_goes_there_and_back_within_a_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
