#include <stdlib.h>
#include <unistd.h>

#include "app/core/file.h"
#include "app/core/settings.h"
#include "tests/unit/check.h"

static enum status load(struct arena *arena, const char *text, struct settings *out)
{
    char path[] = "/tmp/tidings-settings-XXXXXX";
    const int fd = mkstemp(path);
    assert_ok(file_write_all(fd, span_of(text)));
    close(fd);
    const enum status st = settings_load(arena, path, out);
    unlink(path);
    out->path = NULL;
    return st;
}

static const char *described(struct arena *arena, const char *text)
{
    struct settings settings;
    struct buf lines = buf_in(arena);
    assert_ok(load(arena, text, &settings));
    settings_describe(&settings, &lines);
    return buf_text(&lines);
}

static void a_file_reads_alike_however_it_was_typed(void **state)
{
    const char *clean = described(*state, "[site]\nurl=https://a.org/news\nname=Zprávy; dnes\nregion=GB\n"
                                          "[fetch]\nhost_delay=0.5\npublic=off\nallow=10.0.0.0/8,[::1]:81\n");
    assert_non_null(strstr(clean, "site.name = Zprávy; dnes\n"));
    assert_non_null(strstr(clean, "fetch.allow = 10.0.0.0/8, [::1]:81\nfetch.public = off\nfetch.host_delay = 0.5\n"));
    static const char *const typed[] = {
        "\xEF\xBB\xBF; ours\r\n[ Site ]\r\n  URL = HTTPS://A.org/news/ # main\r\n\tName: “Zprávy; dnes”\r\n\r\n"
        "Region\xC2\xA0= uk\r\n[FETCH] ; polling\r\nHost-Delay = 0,5\r\npublic = No\r\nallow = 10.0.0.0/8; [::1]:81",
        "site.url = 'https://a.org/news'\nsite.name = \"Zpr\xE1vy; dnes\" ; quoted\n[fetch]\nsite.region = United "
        "Kingdom\n"
        "host delay = 500 ms\npublic = FALSE\npublic = FALSE\ntimeout =\nallow = 10.0.0.0/8,\n  [::1]:81\n",
    };
    for (size_t i = 0; i < COUNT_OF(typed); i++)
        assert_text(described(*state, typed[i]), clean);
}

static void mistakes_are_named_with_their_line(void **state)
{
    static const char *const cases[][2] = {
        { "[fetch]\n\ntimeot = 3", "line 3: unknown setting fetch.timeot; this section has allow, public" },
        { "[fetch]\ntimeout = soon", "line 2: fetch.timeout: \"soon\" is not a number of seconds from 0.1 to 300" },
        { "[fetch]\nmax_items = 1.000", "line 2: fetch.max_items: \"1.000\" could be thousands or a fraction" },
        { "[fetch]\nmax_items = 2.5", "is not a whole number" },
        { "[fetch]\nmax_size = 900 MB", "is not a size from 1024 to 64 MB" },
        { "[fetch]\npublic = maybe", "neither on nor off" },
        { "[fetch]\nallow = 10.0.0.0/33", "\"10.0.0.0/33\" is not a network" },
        { "[fetch]\ntimeout = 3\ntimeout = 4", "line 3: fetch.timeout has another value on line 2" },
        { "[site]\nurl = example.org", "is not an address such as" },
        { "[site]\nextra_categories = a:b", "cannot name a category" },
        { "[log]\nlevel = loud", "is not one of: debug, info" },
        { "[site]\njust words\nurl = bad", "line 2: expected [section] or key = value" },
        { "[fetch]\nallow = 10.0.0.0/8,\n 10.1.1.1\nwords", "line 4: expected" },
        { "[site]\nname = One,\n two", "on one line" },
        { "[site\n", "line 1: expected" },
    };
    struct settings settings;
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_fails(load(*state, cases[i][0], &settings), ST_INVALID, cases[i][1]);
}

static void a_long_value_is_read_whole(void **state)
{
    const char *url = arena_printf(*state, "host=%0900d", 1);
    struct settings settings;
    assert_ok(load(*state, arena_printf(*state, "# %0900d\n[database]\nurl = %s\n", 2, url), &settings));
    assert_text(settings.database.url, url);
}

static void the_environment_overrides_the_file(void **state)
{
    struct settings settings;
    setenv("TIDINGS_FETCH_HOST_DELAY", "2 min", true);
    assert_ok(load(*state, "[fetch]\nhost_delay = 1\n", &settings));
    assert_int_equal(settings.fetch.host_delay_ms, 120000);
    setenv("TIDINGS_FETCH_HOST_DELAY", "-1", true);
    assert_fails(load(*state, "", &settings), ST_INVALID, "TIDINGS_FETCH_HOST_DELAY: \"-1\"");
    unsetenv("TIDINGS_FETCH_HOST_DELAY");
}

int main(void)
{
    clearenv();
    const struct CMUnitTest tests[] = {
        TEST(a_file_reads_alike_however_it_was_typed),
        TEST(mistakes_are_named_with_their_line),
        TEST(a_long_value_is_read_whole),
        TEST(the_environment_overrides_the_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
