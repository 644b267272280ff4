/* check.h - cmocka, an arena for each test, and a few assertions. */
#ifndef TIDINGS_TESTS_CHECK_H
#define TIDINGS_TESTS_CHECK_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "app/core/text.h"

static struct arena test_arena;

static inline int open_arena(void **state)
{
    test_arena = arena_make(256 * MIB);
    *state = &test_arena;
    return 0;
}

static inline int close_arena(void **state)
{
    arena_free(*state);
    return 0;
}

/* A test whose *state is an arena. */
#define TEST(function) cmocka_unit_test_setup_teardown(function, open_arena, close_arena)

#define assert_ok(call) assert_string_equal(status_cause(call), status_cause(ST_OK))

/* Either may be NULL. */
#define assert_text(got, expected) assert_string_equal(shown(got), shown(expected))

static inline const char *shown(const char *text)
{
    return text ? text : "(absent)";
}

static inline void assert_fails(enum status st, enum status expected, const char *words)
{
    if (st != expected || !strstr(status_cause(st), words))
        fail_msg("expected status %d with \"%s\", got %d with \"%s\"", expected, words, st, status_cause(st));
}

/* For property tests: the same numbers on every run. */
static inline uint32_t seeded_random(uint64_t *seed, uint32_t below)
{
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(*seed >> 33) % below;
}

#endif
