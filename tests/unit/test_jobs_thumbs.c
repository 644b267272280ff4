#include <signal.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#include "app/core/clock.h"
#include "jobs/thumbs/framing.h"
#include "jobs/thumbs/lines.h"
#include "jobs/thumbs/render.h"
#include "tests/unit/check.h"

#define BYTES(literal) ((struct span){ literal, sizeof(literal) - 1 })

/* So that malloc() fails at the sandbox's limit as it does in a release, rather than with a report. */
const char *__asan_default_options(void);
const char *__asan_default_options(void)
{
    return "allocator_may_return_null=1";
}

static const struct sandbox small_sandbox = { .memory = 64 * MIB, .time_ms = 20000, .largest_output = MIB };

static enum status echo(const void *input, struct buf *output)
{
    for (int i = 0; i < 50000; i++)
        buf_add_text(output, input);
    return ST_OK;
}

static enum status refuse(const void *input, struct buf *output)
{
    (void)output;
    return status_fail(ST_INVALID, "%s", (const char *)input);
}

static enum status die_by(const void *input, struct buf *output)
{
    (void)output;
    signal(*(const int *)input, SIG_DFL);
    raise(*(const int *)input);
    return ST_OK;
}

static enum status hang(const void *input, struct buf *output)
{
    (void)input, (void)output;
    clock_sleep_ms(60000);
    return ST_OK;
}

static enum status allocate(const void *input, struct buf *output)
{
    (void)output;
    void *volatile block = malloc(*(const size_t *)input);
    const enum status st = block ? ST_OK : ST_NO_MEMORY;
    free(block);
    return st;
}

static enum status use_descriptor(const void *input, struct buf *output)
{
    (void)output;
    return write(*(const int *)input, "x", 1) == 1 ? ST_OK : status_fail(ST_DENIED, "closed");
}

static void count_call(void *context)
{
    ++*(int *)context;
}

static void the_sandbox_hands_back_output_or_a_cause(void **state)
{
    struct span output;
    assert_ok(sandbox_run(*state, &small_sandbox, echo, "twelve bytes", &output));
    assert_int_equal(output.len, 600000);
    assert_true(span_ends_fold(output, "twelve bytes"));
    assert_fails(sandbox_run(*state, &small_sandbox, refuse, "no good", &output), ST_INVALID, "no good");
    assert_int_equal(sandbox_run(*state, &small_sandbox, echo, "more than its output may be", &output), ST_TOO_LARGE);
}

static void the_sandbox_outlives_whatever_its_child_does(void **state)
{
    struct span output;
    assert_fails(sandbox_run(*state, &small_sandbox, die_by, &(int){ SIGSEGV }, &output), ST_INVALID, "crashed");
    assert_fails(sandbox_run(*state, &small_sandbox, die_by, &(int){ SIGKILL }, &output), ST_UNAVAILABLE, "killed");
    assert_ok(sandbox_run(*state, &small_sandbox, allocate, &(size_t){ 32 * MIB }, &output));
    assert_fails(sandbox_run(*state, &small_sandbox, allocate, &(size_t){ 128 * MIB }, &output), ST_TOO_LARGE, "64 MB");

    int calls = 0;
    const struct sandbox brief = { .memory = 64 * MIB, .time_ms = 400, .meanwhile = count_call, .context = &calls };
    assert_fails(sandbox_run(*state, &brief, hang, NULL, &output), ST_TOO_LARGE, "0.4 seconds");
    assert_true(calls > 0);
}

static void the_child_has_none_of_our_connections(void **state)
{
    int ends[2];
    struct span output;
    assert_int_equal(socketpair(AF_UNIX, SOCK_STREAM, 0, ends), 0);
    assert_fails(sandbox_run(*state, &small_sandbox, use_descriptor, &ends[0], &output), ST_DENIED, "closed");
    close(ends[0]);
    close(ends[1]);
}

static void the_area_is_inside_the_picture_and_of_the_right_shape(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (int i = 0; i < 100000; i++) {
        const int width = 1 + (int)seeded_random(&seed, i % 2 ? 65535 : 900);
        const int height = 1 + (int)seeded_random(&seed, i % 3 ? 65535 : 900);
        const struct turn turn = framing_turn(1 + (int)seeded_random(&seed, 8));
        const struct area area = framing_area(width, height, turn);
        const struct area wider = framing_with_leeway(area, turn);
        assert_true(area.width == width || area.height == height);
        assert_true(abs(turn.transposed ? 2 * area.height - 3 * area.width : 2 * area.width - 3 * area.height) <= 2);
        assert_true(wider.x >= 0 && wider.y >= 0 && wider.x + wider.width <= width && wider.y + wider.height <= height);
        assert_true(wider.x <= area.x && wider.width >= area.width);
    }
}

static enum status render(struct arena *arena, struct span file, struct rendering *out)
{
    const struct sandbox sandbox = render_sandbox(1000000);
    return render_picture(arena, &sandbox, 1000000, file, out);
}

static void a_size_is_judged_by_the_header_alone(void **state)
{
    const struct span huge[] = {
        BYTES("\xFF\xD8\xFF\xC0\0\x11\x08\x4E\x20\x4E\x20\x03"),
        BYTES("\xFF\xD8\xFF\xFF\xFF\xE0\0\x02stray\xFF\xC2\0\x11\x08\x4E\x20\x4E\x20\x03"),
        BYTES("\x89PNG\r\n\x1A\n\0\0\0\x0DIHDR\0\0\x4E\x20\0\0\x4E\x20\x08\x02"),
        BYTES("GIF89a\x20\x4E\x20\x4E"),
        BYTES("RIFF\0\0\0\0WEBPVP8X\x0A\0\0\0\0\0\0\0\x1F\x4E\0\x1F\x4E\0"),
        BYTES(
            "\0\0\0\x0C"
            "ftypavif\0\0\0\x30meta\0\0\0\0\0\0\0\x24iprp\0\0\0\x1Cipco\0\0\0\x14ispe\0\0\0\0\0\0\x4E\x20\0\0\x4E\x20"),
    };
    struct rendering picture;
    for (size_t i = 0; i < COUNT_OF(huge); i++)
        assert_fails(render(*state, huge[i], &picture), ST_TOO_LARGE, "20000x20000 is more than 1000000 pixels");
    assert_fails(render(*state, BYTES("\x89PNG\r\n\x1A\n\0\0\0\x0DIHDR\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF"), &picture),
                 ST_TOO_LARGE, "a side longer");
    assert_fails(render(*state, BYTES("GIF89a\xD8\x02\x5A\0"), &picture), ST_INVALID, "too small: 728x90");
    assert_fails(render(*state, BYTES("GIF89a"), &picture), ST_INVALID, "gives no size");
    assert_fails(render(*state, BYTES(""), &picture), ST_INVALID, "empty");
}

static void a_backlog_returns_one_task_at_each_turn(void **state)
{
    struct lines *lines = arena_alloc(*state, sizeof *lines);
    struct line *line = lines_find(lines, "example.org");
    line->now.waiting = 5;
    for (int64_t seconds = 11; seconds < 100; seconds += 2)
        assert_int_equal(line_book(line, 1000, 2000), seconds);
    for (int i = 0; i < 10000; i++)
        assert_true(line_book(line, 1000, 2000) < 16 * MINUTE);
    assert_int_equal(line_book(lines_find(lines, "example.net"), 1000, 2000), 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_sandbox_hands_back_output_or_a_cause), TEST(the_sandbox_outlives_whatever_its_child_does),
        TEST(the_child_has_none_of_our_connections),    TEST(the_area_is_inside_the_picture_and_of_the_right_shape),
        TEST(a_size_is_judged_by_the_header_alone),     TEST(a_backlog_returns_one_task_at_each_turn),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
