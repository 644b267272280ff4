#include "jobs/parse/link.h"

#include "app/core/scan.h"
#include "app/core/url.h"

/* clang-format off */
static const struct wrapper {
    const char *host;
    const char *path;
    const char *parameter;
} wrappers[] = {
    { "www.google.com", "/url", "url" },
    { "www.google.com", "/url", "q" },
    { "news.google.com", "/news/url", "url" },
    { "www.bing.com", "/news/apiclick.aspx", "url" },
    { "l.facebook.com", "/l.php", "u" },
    { "www.youtube.com", "/redirect", "q" },
    { "t.umblr.com", "/redirect", "z" },
};
/* clang-format on */

const char *link_resolve(struct arena *arena, const char *base, struct span reference)
{
    reference = span_trim(reference);
    if (!reference.len || reference.len > URL_MAX)
        return NULL;
    char storage[URL_MAX + sizeof "https://"];
    struct buf mended = buf_over(storage, sizeof storage);
    if (span_starts_fold(reference, "feed:")) {
        scan_take(&reference, strlen("feed:"));
        buf_add_text(&mended, span_starts(reference, "//") ? "http:" : "");
    } else if (span_starts_fold(reference, "www.")) {
        buf_add_text(&mended, span_starts_fold(span_of(base), "http:") ? "http://" : "https://");
    }
    while (reference.len) {
        buf_add_span(&mended, scan_take(&reference, scan_offset_of_char(reference, '&') + 1));
        if (span_starts(reference, "amp;") || span_starts(reference, "#038;") || span_starts(reference, "#38;"))
            scan_past(&reference, ";");
    }
    return url_resolve(arena, base, buf_span(&mended));
}

static const char *target_in_query(struct arena *arena, struct span query, const char *parameter)
{
    while (query.len) {
        struct span value = span_cut(&query, "&");
        if (span_is(span_cut(&value, "="), parameter)) {
            struct buf target = buf_in(arena);
            url_add_decoded(&target, value, false);
            return url_resolve(arena, NULL, buf_span(&target));
        }
    }
    return NULL;
}

const char *link_unwrap(struct arena *arena, const char *url)
{
    const struct span text = span_of(url);
    if (!span_find(span_skip(text, 1), "http"))
        return url;
    const struct url parts = url_split(text);
    const char *target = NULL;
    for (size_t i = 0; i < COUNT_OF(wrappers) && !target; i++)
        if (span_is_fold(parts.host, wrappers[i].host) && span_is(parts.path, wrappers[i].path))
            target = target_in_query(arena, parts.query, wrappers[i].parameter);
    /* Click counters of the form "https://redir.example.org/rss/" + "*" + the real address. */
    if (!target && span_find(parts.path, "/*http"))
        target = url_resolve(arena, NULL, span_skip(text, scan_offset_of(text, "/*http") + 2));
    return target ? target : url;
}
