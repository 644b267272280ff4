#include "app/http/problem.h"

#include <stdio.h>

#include "app/core/json.h"
#include "app/http/negotiate.h"
#include "app/http/route.h"
#include "app/store/db.h"

#define TYPE_PROBLEM "application/problem+json"
#define RETRY_SECONDS "5"

static enum http_status status_for(enum status st)
{
    switch (st) {
    case ST_NOT_FOUND:
        return HTTP_NOT_FOUND;
    case ST_INVALID:
        return HTTP_BAD_REQUEST;
    case ST_TOO_LARGE:
        return HTTP_CONTENT_TOO_LARGE;
    case ST_DENIED:
        return HTTP_FORBIDDEN;
    case ST_CONFLICT:
        return HTTP_CONFLICT;
    case ST_UNAVAILABLE:
        return HTTP_UNAVAILABLE;
    case ST_OK:
    case ST_NO_MEMORY:
    case ST_FAILED:
        break;
    }
    return HTTP_INTERNAL_ERROR;
}

const char *problem_public_cause(enum status st, enum http_status status)
{
    if (status_is_full_disk(st))
        return "this could not be stored, because the site's disk is full; try again later";
    return status == HTTP_UNAVAILABLE ? "the site cannot answer just now; try again in a moment"
                                      : "something went wrong on our side, and has been logged";
}

static void add_json(struct request *req, const struct problem *problem)
{
    buf_printf(&req->body, "{\"type\":\"about:blank\",\"title\":\"%s\",\"status\":%d,\"detail\":",
               http_status_name(problem->status), (int)problem->status);
    json_add_string(&req->body, problem->detail);
    buf_printf(&req->body, ",\"request_id\":\"%s\"}\n", req->id);
}

static void start_draft(struct request *req, enum http_status status, const char *type)
{
    arena_reset(req->arena);
    request_clear_draft(req);
    req->status = status;
    req->content_type = type;
    request_add_header(req, "X-Request-Id", req->id);
    if (status == HTTP_UNAUTHORIZED)
        request_add_header(req, "WWW-Authenticate", "Bearer");
    if (status == HTTP_UNAVAILABLE)
        request_add_header(req, "Retry-After", RETRY_SECONDS);
    if (status == HTTP_TOO_MANY_REQUESTS)
        buf_printf(&req->headers, "Retry-After: %d\r\n", (int)req->retry_after);
}

void problem_draft(struct request *req, enum status st, problem_page *page)
{
    if (req->arena->failed) { /* what then looked absent or wrong is not the client's fault */
        st = arena_status(req->arena);
        req->status = HTTP_INTERNAL_ERROR;
    }
    const struct status_kept failure = status_keep(st);
    struct problem problem = { req->status >= HTTP_BAD_REQUEST ? req->status : status_for(st), failure.cause };
    if (problem.status >= HTTP_INTERNAL_ERROR) {
        const bool may_hold_token = req->route && strstr(req->route->path, "{name}");
        log_error("request failed", log_int("status", problem.status), log_text("cause", failure.cause),
                  log_text("uri", may_hold_token ? req->route->path : gateway_variable(req->gateway, "REQUEST_URI")));
        problem.detail = problem_public_cause(st, problem.status);
    }
    if (page && negotiate_html(gateway_variable(req->gateway, "HTTP_ACCEPT"))) {
        start_draft(req, problem.status, TYPE_HTML);
        if (page(req, &problem) == ST_OK)
            return;
    }
    start_draft(req, problem.status, TYPE_PROBLEM);
    add_json(req, &problem);
}

void problem_send_last_resort(struct gateway *gateway)
{
    gateway_write(gateway, span_of("Status: 500 Internal Server Error\r\n"
                                   "Content-Type: " TYPE_PROBLEM "\r\n"
                                   "Cache-Control: " CACHE_NEVER "\r\n\r\n"));
    if (!text_equal(gateway_variable(gateway, "REQUEST_METHOD"), "HEAD"))
        gateway_write(gateway, span_of("{\"type\":\"about:blank\",\"title\":\"Internal Server Error\",\"status\":500,"
                                       "\"detail\":\"the site cannot serve requests; its log says why\"}\n"));
}
