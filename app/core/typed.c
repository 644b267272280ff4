#include "app/core/typed.h"

#include "app/core/url.h"

const char *typed_url(struct arena *arena, const char *text)
{
    struct span typed = span_trim(span_of(text));
    if (span_starts_fold(typed, "feed:")) /* feed://host and feed:https://host, as "subscribe" links have it */
        typed = span_skip(typed, strlen("feed:"));
    const char *scheme = span_find(typed, "://") ? "" : span_starts(typed, "//") ? "http:" : "https://";
    const char *url = arena_printf(arena, "%s%.*s", scheme, SPAN_ARG(typed));
    return url_normalize(arena, url_resolve(arena, NULL, span_of(url)));
}

size_t typed_length(struct span text)
{
    size_t length = 0;
    for (size_t i = 0; i < text.len; i++)
        length += ((unsigned char)text.data[i] & 0xC0) != 0x80;
    return length;
}
