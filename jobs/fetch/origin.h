/* origin.h - the scheme, host and port of a normalized address: the reach of a robots.txt, and of a secret. */
#ifndef TIDINGS_FETCH_ORIGIN_H
#define TIDINGS_FETCH_ORIGIN_H

#include "app/core/url.h"

static inline const char *origin_of(struct arena *arena, const char *url)
{
    const struct url parts = url_split(span_of(url));
    return arena_printf(arena, "%.*s://%.*s%s%.*s", SPAN_ARG(parts.scheme), SPAN_ARG(parts.host),
                        parts.port.len ? ":" : "", (int)parts.port.len, parts.port.len ? parts.port.data : "");
}

static inline bool origin_is_same(const char *a, const char *b)
{
    const struct url first = url_split(span_of(a));
    const struct url second = url_split(span_of(b));
    return first.host.len && span_equal(first.scheme, second.scheme) && span_equal(first.host, second.host) &&
           first.port.len == second.port.len && (!first.port.len || span_equal(first.port, second.port));
}

#endif
