#include "app/http/route.h"

#include <stdio.h>

#include "app/core/scan.h"
#include "app/http/access.h"
#include "app/http/query.h"
#include "app/http/rate_limit.h"

#define LARGEST_BODY MIB

static bool is_in_segment(char c)
{
    return c != '/';
}

static bool path_matches(const char *pattern, struct request *req)
{
    struct span rest = req->path;
    while (*pattern && rest.len) {
        if (*pattern != '{') {
            if (*pattern++ != rest.data[0])
                return false;
            rest = span_skip(rest, 1);
        } else if (span_starts(span_of(pattern), "{id}")) {
            /* With no leading zero, a thing has one address. */
            if (rest.data[0] == '0' || !span_to_int(scan_while(&rest, ascii_is_digit), 1, INT64_MAX, &req->path_id))
                return false;
            pattern += strlen("{id}");
        } else {
            req->path_name = scan_while(&rest, is_in_segment);
            if (!req->path_name.len)
                return false;
            pattern += strlen("{name}");
        }
    }
    return !*pattern && !rest.len;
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
    enum status st = route->access == ACCESS_UNLIMITED || req->route ? ST_OK : rate_limit_check(req);
    req->route = route;
    if (st == ST_OK && route->access >= ACCESS_GUEST) {
        bool admitted = false;
        st = access_check(req, &admitted);
        if (!admitted)
            return st;
    }
    return st == ST_OK ? route->handler(req) : st;
}

enum status route_dispatch(const struct route *const *tables, struct request *req)
{
    unsigned allowed = 0;
    req->routes = tables;
    for (; *tables; tables++) {
        for (const struct route *route = *tables; route->path; route++) {
            if (!path_matches(route->path, req))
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

enum status route_redispatch(struct request *req, struct span target)
{
    req->method = HTTP_GET;
    req->path_id = 0;
    req->path = span_cut(&target, "?");
    req->query = target;
    return route_dispatch(req->routes, req);
}

size_t route_largest_body(const struct route *const *tables, struct request *req)
{
    for (; req->method == HTTP_POST && *tables; tables++)
        for (const struct route *route = *tables; route->path; route++)
            if (route->method == HTTP_POST && path_matches(route->path, req))
                return route->access >= ACCESS_MEMBER ? LARGEST_UPLOAD : LARGEST_BODY;
    return LARGEST_BODY;
}

void route_print(const struct route *const *tables)
{
    for (; *tables; tables++)
        for (const struct route *route = *tables; route->path; route++)
            printf("%-6s %-44s %s\n", http_method_name(route->method), route->path, access_name(route->access));
}

enum status route_alive(struct request *req)
{
    req->content_type = TYPE_JSON;
    buf_add_text(&req->body, "{\"status\":\"ok\"}\n");
    return ST_OK;
}
