#include "app/store/endpoint.h"

#include "app/core/url.h"

static const char *decoded(struct arena *arena, struct span text)
{
    struct buf out = buf_in(arena);
    url_add_decoded(&out, text, false);
    return text.len ? buf_text(&out) : NULL;
}

static bool read_place(struct arena *arena, struct url url, int usual_port, struct endpoint *out)
{
    int64_t port = usual_port;
    struct span database = span_skip(url.path, 1);
    if (span_is_fold(url.scheme, "unix")) {
        out->host = url.host.len ? NULL : decoded(arena, url.path);
        database = span_skip(url.query, span_starts(url.query, "db=") ? strlen("db=") : 0);
        port = 0;
    } else if (span_is_fold(url.scheme, "redis")) {
        const bool bracketed = span_starts(url.host, "[") && url.host.len > 2;
        out->host = decoded(arena, bracketed ? (struct span){ url.host.data + 1, url.host.len - 2 } : url.host);
        if (url.port.len && !span_to_int(url.port, 1, UINT16_MAX, &port))
            return false;
    }
    out->port = (int)port;
    return out->host && (!database.len || span_to_int(database, 0, INT32_MAX, &out->database));
}

enum status endpoint_parse(struct arena *arena, const char *setting, const char *text, int usual_port,
                           struct endpoint *out)
{
    *out = (struct endpoint){ 0 };
    if (span_starts(span_of(text), "/")) {
        out->host = text;
        return ST_OK;
    }
    const bool has_scheme = span_find(span_of(text), "://") || span_starts(span_of(text), "unix:");
    const struct url url = url_split(span_of(has_scheme ? text : arena_printf(arena, "redis://%s", text)));
    if (span_is_fold(url.scheme, "rediss"))
        return status_fail(ST_INVALID, "%s: TLS is not supported; use a private network or a tunnel", setting);
    if (!read_place(arena, url, usual_port, out))
        return status_fail(ST_INVALID, "%s: expected host:port, the path of a socket, or a redis:// address", setting);
    struct span password = url.userinfo;
    const struct span user = span_cut(&password, ":");
    out->user = password.len ? decoded(arena, user) : NULL;
    out->password = decoded(arena, password.len ? password : user);
    return arena_status(arena);
}
