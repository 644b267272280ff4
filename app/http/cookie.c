#include "app/http/cookie.h"

#include <inttypes.h>

struct span cookie_get(const struct request *req, const char *name)
{
    for (struct span rest = span_of(gateway_variable(req->gateway, "HTTP_COOKIE")); rest.len;) {
        struct span value = span_cut(&rest, ";");
        if (span_is(span_trim(span_cut(&value, "=")), name))
            return span_trim(value);
    }
    return span_of(NULL);
}

enum status cookie_set(struct request *req, const char *name, const char *value, const char *path, int64_t seconds)
{
    const bool secure = span_starts(span_of(req->settings->site.url), "https:");
    const char *cookie = arena_printf(req->arena, "%s=%s; Path=%s%s; Max-Age=%" PRId64 "; HttpOnly; SameSite=Lax%s",
                                      name, value ? value : "", req->base_path, *req->base_path || *path ? path : "/",
                                      value ? seconds : 0, secure ? "; Secure" : "");
    return cookie ? request_add_header(req, "Set-Cookie", cookie) : arena_status(req->arena);
}
