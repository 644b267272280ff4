#include "app/admin/wording.h"

#include <inttypes.h>
#include <stdlib.h>

const char *wording_number(struct arena *arena, int64_t number)
{
    if (number > -1000 && number < 1000)
        return arena_printf(arena, "%" PRId64, number);
    return arena_printf(arena, "%s,%03d", span_of(wording_number(arena, number / 1000)).data,
                        abs((int)(number % 1000)));
}

const char *wording_duration(struct arena *arena, int64_t seconds)
{
    const int64_t unit = seconds < 90 ? 1 : seconds < 90 * MINUTE ? MINUTE : seconds < 2 * DAY ? HOUR : DAY;
    const char *name = unit == 1 ? "s" : unit == MINUTE ? "min" : unit == HOUR ? "h" : "days";
    return arena_printf(arena, "%" PRId64 " %s", (seconds + unit / 2) / unit, name);
}

const char *wording_ago(struct arena *arena, unix_time time)
{
    const int64_t past = clock_now() - time;
    if (llabs(past) < 5)
        return "just now";
    const char *duration = span_of(wording_duration(arena, llabs(past))).data;
    return arena_printf(arena, past > 0 ? "%s ago" : "in %s", duration);
}

const char *wording_name(struct arena *arena, const char *name)
{
    char *words = arena_strdup(arena, name);
    for (char *c = words; c && *c; c++)
        *c = (char)(*c == '_' ? ' ' : c == words ? ascii_upper(*c) : *c);
    return words;
}
