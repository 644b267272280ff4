#include "jobs/parse/date.h"
#include "tests/fuzz/fuzz.h"

static void fuzz(struct arena *arena, struct span input)
{
    static const char *const languages[] = { NULL, "en-US", "th", "zh", "de" };
    struct date_hints hints = { .language = languages[input.len % COUNT_OF(languages)] };
    assert(timezone_load(arena, input.len % 8 ? NULL : "Australia/Sydney", &hints.zone) == ST_OK);
    const unix_time time = date_parse(input, hints);
    /* Whatever is read can be written, and read again. */
    const unix_time again = date_parse(span_of(clock_iso(arena, time)), hints);
    assert(again == time || (again == TIME_NONE && time > 230 * (365 * DAY)));
}
