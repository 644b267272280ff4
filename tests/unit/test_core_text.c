#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <utf8proc.h>

#include "app/core/category.h"
#include "app/core/countries.h"
#include "app/core/file.h"
#include "app/core/json.h"
#include "app/core/log.h"
#include "app/core/region.h"
#include "app/core/utf8.h"
#include "tests/unit/check.h"

#define BYTES(literal) ((struct span){ literal, sizeof(literal) - 1 })

static void whole_numbers_are_read_strictly(void **state)
{
    (void)state;
    static const char *const refused[] = { "", "-", "+1", " 1", "1 ", "1.0", "1e2", "0x1", "9223372036854775808" };
    int64_t value = 0;
    for (size_t i = 0; i < COUNT_OF(refused); i++)
        assert_false(span_to_int(span_of(refused[i]), INT64_MIN, INT64_MAX, &value));
    assert_true(span_to_int(span_of("9223372036854775807"), 0, INT64_MAX, &value) && value == INT64_MAX);
    assert_true(span_to_int(span_of("-07"), -7, 0, &value) && value == -7);
    assert_false(span_to_int(span_of("101"), 1, 100, &value));
}

static void a_line_is_plain_and_within_its_limit(void **state)
{
    assert_text(utf8_line(*state, BYTES(" a\t\r\n b\xC2\xA0 c\0\x1B[0m "), 99), "a b c[0m");
    assert_text(utf8_line(*state, BYTES("\xEF\xBB\xBF \xE2\x80\x8B"), 99), NULL);
    assert_text(utf8_line(*state, BYTES("a\xE2\x80\xAEz\xE2\x80\xAC"), 99), "az");
    assert_text(utf8_line(*state, span_of("می\u200Cرود"), 99), "می\u200Cرود");
    assert_text(utf8_line(*state, span_of("caf\xE9 e\u0301"), 99), "caf\uFFFD \u00E9");
    assert_text(utf8_line(*state, span_of("one two three"), 13), "one two three");
    assert_text(utf8_line(*state, span_of("one two three"), 12), "one two…");
    assert_text(utf8_line(*state, span_of("東京都の天気"), 4), "東京都…");
}

static void every_character_comes_out_composed(void **state)
{
    for (int32_t rune = 0xA1; rune < 0x30000; rune++) {
        arena_reset(*state);
        struct buf text = buf_in(*state);
        buf_add_char(&text, 'e');
        utf8_add(&text, rune);
        const char *line = utf8_line(*state, buf_span(&text), 9);
        char *composed = (char *)utf8proc_NFC((const uint8_t *)line);
        if (!text_equal(composed, line))
            fail_msg("U+%04X", (unsigned)rune);
        free(composed);
    }
}

static void indic_and_thai_marks_come_out_composed(void **state)
{
    static const int32_t blocks[] = { 0x900, 0x980, 0xE00, 0xE80 };
    for (size_t i = 0; i < COUNT_OF(blocks); i++) {
        for (int32_t pair = 0; pair < 128 * 128; pair++) {
            char storage[16];
            struct buf text = buf_over(storage, sizeof storage);
            utf8_add(&text, blocks[i] + pair / 128);
            utf8_add(&text, blocks[i] + pair % 128);
            char *composed = (char *)utf8proc_NFC((const uint8_t *)buf_text(&text));
            assert_text(utf8_line(*state, buf_span(&text), 10), composed);
            free(composed);
        }
    }
}

static void text_files_read_alike_however_they_were_saved(void **state)
{
    const struct span saved[] = {
        BYTES("a=\xC3\xA9\n\xE2\x82\xAC\n"),
        BYTES("\xEF\xBB\xBF"
              "a=\xC3\xA9\r\n\xE2\x82\xAC\r\n\x1A"),
        BYTES("a=\xE9\r\x80\r"),
        BYTES("\xFF\xFE"
              "a\0=\0\xE9\0\r\0\n\0\xAC\x20\n\0"),
        BYTES("\0a\0=\0\xE9\0\n\x20\xAC\0\n"),
    };
    struct span text;
    for (size_t i = 0; i < COUNT_OF(saved); i++) {
        assert_ok(file_decode_text(*state, saved[i], &text));
        assert_text(text.data, "a=é\n€\n");
    }
    assert_fails(file_decode_text(*state, BYTES("PK\3\4\0\0"), &text), ST_INVALID, "not a text file");
    assert_fails(file_read(*state, "/nonexistent", KIB, &text), ST_NOT_FOUND, "cannot read /nonexistent");
    assert_fails(file_read(*state, "/dev/zero", KIB, &text), ST_TOO_LARGE, "more than 1024 bytes");
}

static void our_json_strings_read_back_through_json_c(void **state)
{
    static const char *const pieces[] = { "plain words ", "\"", "\\", "\n", "\x01", "\x7F", "é", "語", "😀", "/", "!" };
    uint64_t seed = 2;
    for (int round = 0; round < 3000; round++) {
        struct buf text = buf_in(*state);
        struct buf json = buf_in(*state);
        for (uint32_t left = seeded_random(&seed, 12); left > 0; left--)
            buf_add_text(&text, pieces[seeded_random(&seed, COUNT_OF(pieces))]);
        json_add_string(&json, buf_text(&text));
        for (size_t i = 0; i < json.len; i++)
            assert_true((unsigned char)json.data[i] >= ' ');
        struct json_object *read = json_tokener_parse(buf_text(&json));
        assert_text(json_object_get_string(read), buf_text(&text));
        json_object_put(read);
    }
    struct buf json = buf_in(*state);
    json_add_string(&json, "a\xFFz\xED\xA0\x80");
    assert_text(buf_text(&json), "\"a\uFFFDz\uFFFD\uFFFD\uFFFD\"");
}

static void a_log_line_is_json_whatever_it_is_given(void **state)
{
    char path[] = "/tmp/tidings-log-XXXXXX";
    close(mkstemp(path));
    assert_ok(log_open("test", LOG_LEVEL_INFO, path));
    const char *huge = memset(arena_alloc(*state, 5001), '\1', 5000);
    log_debug("unseen", log_int("n", 1));
    log_error("seen", log_text("title", "a\"\n{\xFF"), log_text("huge", huge), log_int("n", -1));

    struct span written;
    assert_ok(file_read(*state, path, MIB, &written));
    unlink(path);
    assert_ptr_equal(strchr(written.data, '\n'), written.data + written.len - 1);
    struct json_object *line = json_tokener_parse(written.data);
    assert_text(json_object_get_string(json_object_object_get(line, "title")), "a\"\n{\uFFFD");
    assert_int_equal(json_object_get_int(json_object_object_get(line, "n")), -1);
    json_object_put(line);
}

static void times_are_written_in_utc(void **state)
{
    assert_text(clock_iso(*state, 1709210096), "2024-02-29T12:34:56Z");
    assert_text(clock_iso(*state, TIME_NONE), NULL);
    struct buf text = buf_in(*state);
    clock_add_http(&text, 1709210096);
    assert_text(buf_text(&text), "Thu, 29 Feb 2024 12:34:56 GMT");
}

static void regions_and_categories_have_one_spelling(void **state)
{
    static const char *const read[][2] = { { "us", "US" },         { "Uk", "GB" },     { "uk-sct", "GB-SCT" },
                                           { "us-vt", "US-VT" },   { "ALL", "all" },   { " czech republic", "CZ" },
                                           { "vermont", "US-VT" }, { "Georgia", "GE" } };
    static const char *const refused[] = { "", "U", "ZZ", "US-", "US_VT", "US-VTVT", "US:X", "É" };
    struct region region;
    for (size_t i = 0; i < COUNT_OF(read); i++) {
        assert_ok(region_parse_name(span_of(read[i][0]), &region));
        assert_text(region.code, read[i][1]);
    }
    for (size_t i = 0; i < COUNT_OF(refused); i++)
        assert_fails(region_parse(span_of(refused[i]), &region), ST_INVALID, "region");
    assert_text(region_name(*state, (struct region){ "US-VT" }), "Vermont");
    assert_text(region_name(*state, (struct region){ "FR-BRE" }), "France (BRE)");
    for (size_t i = 0; i < subdivision_count; i++) {
        assert_ok(region_parse_name(span_of(subdivisions[i].name), &region));
        assert_text(region.code, subdivisions[i].code);
        assert_text(region_name(*state, region), subdivisions[i].name);
    }

    const struct text_list extra = { (const char *const[]){ "farming" }, 1 };
    const char *category = NULL;
    assert_ok(category_parse(extra, span_of("FARMING"), &category));
    assert_text(category, "farming");
    assert_fails(category_parse(extra, span_of("sport"), &category), ST_INVALID, "\"sport\" is not one of: world");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(whole_numbers_are_read_strictly),
        TEST(a_line_is_plain_and_within_its_limit),
        TEST(every_character_comes_out_composed),
        TEST(indic_and_thai_marks_come_out_composed),
        TEST(text_files_read_alike_however_they_were_saved),
        TEST(our_json_strings_read_back_through_json_c),
        TEST(a_log_line_is_json_whatever_it_is_given),
        TEST(times_are_written_in_utc),
        TEST(regions_and_categories_have_one_spelling),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
