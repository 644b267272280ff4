#include "app/http/route.h"

#include "app/http/query.h"
#include "app/http/rate_limit.h"

static bool path_matches(const char *pattern, struct span path, int64_t *id)
{
    static const char placeholder[] = "{id}";
    const char *hole = strchr(pattern, '{');
    if (!hole)
        return span_is(path, pattern);
    const size_t before = (size_t)(hole - pattern);
    if (path.len <= before || memcmp(path.data, pattern, before) != 0)
        return false;
    const struct span tail = span_skip(path, before);
    struct span rest = tail;
    const struct span digits = span_cut(&rest, "/");
    /* With no leading zero, a thing has one address. */
    return span_is(span_skip(tail, digits.len), hole + strlen(placeholder)) && !span_starts(digits, "0") &&
           span_to_int(digits, 1, INT64_MAX, id);
}

static unsigned methods_of(const struct route *route)
{
    return 1U << route->method | (route->method == HTTP_GET ? 1U << HTTP_HEAD : 0);
}

/* A browser asks before it lets a script on another site send a header such as If-None-Match. */
static enum status answer_preflight(struct request *req)
{
    req->status = HTTP_NO_CONTENT;
    const enum status st = request_add_header(req, "Access-Control-Allow-Headers", "*");
    return st == ST_OK ? request_add_header(req, "Access-Control-Max-Age", "86400") : st;
}

static enum status run_route(const struct route *route, struct request *req)
{
    if (req->query.len > QUERY_MAX) {
        req->status = HTTP_URI_TOO_LONG;
        return status_fail(ST_TOO_LARGE, "the query is longer than %d bytes", QUERY_MAX);
    }
    const enum status st = route->access == ACCESS_UNLIMITED ? ST_OK : rate_limit_check(req);
    return st == ST_OK ? route->handler(req) : st;
}

enum status route_dispatch(const struct route *const *tables, struct request *req)
{
    unsigned allowed = 0;
    for (; *tables; tables++) {
        for (const struct route *route = *tables; route->path; route++) {
            if (!path_matches(route->path, req->path, &req->path_id))
                continue;
            req->any_origin = route->access == ACCESS_ANY_ORIGIN;
            allowed |= methods_of(route) | (req->any_origin ? 1U << HTTP_OPTIONS : 0);
            if (methods_of(route) & 1U << req->method)
                return run_route(route, req);
        }
    }
    if (!allowed)
        return status_fail(ST_NOT_FOUND, "there is nothing at this address");
    req->allowed_methods = allowed;
    if (allowed & 1U << req->method)
        return answer_preflight(req);
    req->status = HTTP_METHOD_NOT_ALLOWED;
    return status_fail(ST_INVALID, "this address does not take that method");
}
