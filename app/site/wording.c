#include "app/site/wording.h"

#include <time.h>

const char *wording_topic(struct arena *arena, const struct catalogue *words, const char *category)
{
    const char *known = category ? catalogue_find(words, span_of(arena_printf(arena, "topic_%s", category))) : NULL;
    char *name = known ? NULL : arena_strdup(arena, category);
    for (char *c = name; c && *c; c++)
        *c = (char)(*c == '-' ? ' ' : c == name ? ascii_upper(*c) : *c);
    return known ? known : name;
}

const char *wording_region(struct arena *arena, const struct catalogue *words, struct region region)
{
    struct span subdivision = span_of(region.code);
    const struct span country = span_cut(&subdivision, "-");
    const char *name = catalogue_find(words, span_of(arena_printf(arena, "region_%.*s", SPAN_ARG(country))));
    if (!name || region_subdivision_name(region))
        return region_name(arena, region);
    return subdivision.len ? arena_printf(arena, "%s (%.*s)", name, SPAN_ARG(subdivision)) : name;
}

const char *wording_view(struct arena *arena, const struct catalogue *words, struct view view, const char *last)
{
    const char *const parts[] = {
        wording_topic(arena, words, view.category),
        region_is_all(view.region) ? NULL : wording_region(arena, words, view.region),
        last,
    };
    struct buf title = buf_in(arena);
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (parts[i])
            buf_printf(&title, "%s%s", title.len ? " · " : "", parts[i]);
    return title.len ? buf_text(&title) : NULL;
}

const char *wording_time(struct arena *arena, const struct catalogue *words, unix_time time)
{
    const time_t seconds = time;
    struct tm parts;
    char text[48];
    if (!gmtime_r(&seconds, &parts))
        return NULL;
    const size_t len = words->fallback ? strftime(text, sizeof text, "%Y-%m-%d %H:%M UTC", &parts)
                                       : strftime(text, sizeof text, "%e %b %Y, %H:%M UTC", &parts);
    return span_dup(arena, span_trim((struct span){ text, len }));
}
