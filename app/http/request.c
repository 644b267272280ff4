#include "app/http/request.h"

#include "app/core/url.h"
#include "app/http/client.h"

static const char *const method_names[HTTP_OTHER + 1] = {
    [HTTP_GET] = "GET",     [HTTP_HEAD] = "HEAD",     [HTTP_POST] = "POST",       [HTTP_PUT] = "PUT",
    [HTTP_PATCH] = "PATCH", [HTTP_DELETE] = "DELETE", [HTTP_OPTIONS] = "OPTIONS",
};

static enum http_method method_named(const char *name)
{
    enum http_method method = HTTP_GET;
    while (method < HTTP_OTHER && !text_equal(name, method_names[method]))
        method++;
    return method;
}

static struct span path_below(struct span path, struct span base)
{
    if (path.len < base.len || !span_equal((struct span){ path.data, base.len }, base))
        return span_of("");
    path = span_skip(path, base.len);
    return !path.len ? span_of("/") : path.data[0] == '/' ? path : span_of("");
}

/* "/%7eann" is "/~ann". lighttpd makes it so and Apache does not, and routes must not depend on which we are behind. */
static struct span evenly_escaped(struct arena *arena, struct span path)
{
    if (!path.len || !memchr(path.data, '%', path.len))
        return path;
    struct buf even = buf_in(arena);
    url_add_even(&even, path);
    return buf_span(&even);
}

/* Servers disagree on SCRIPT_NAME and PATH_INFO, but all pass REQUEST_URI as the client wrote it. */
void request_read(struct request *req)
{
    req->client = client_address(req->gateway, req->settings->web.proxies);
    req->method = method_named(gateway_variable(req->gateway, "REQUEST_METHOD"));
    req->query = span_of(gateway_variable(req->gateway, "REQUEST_URI"));
    struct span path = span_cut(&req->query, "?");
    if (path.len && path.data[0] != '/') /* a whole URL, as sent to a proxy */
        path = url_split(path).path;
    req->path = path_below(evenly_escaped(req->arena, path), evenly_escaped(req->arena, span_of(req->base_path)));
    request_clear_draft(req);
}

void request_clear_draft(struct request *req)
{
    req->status = HTTP_OK;
    req->content_type = NULL;
    req->cache_control = CACHE_NEVER;
    req->headers = buf_in(req->arena);
    req->body = buf_in(req->arena);
    req->finished = (struct reply){ 0 };
    req->afterwards = NULL;
}

enum status request_add_header(struct request *req, const char *name, const char *value)
{
    for (const char *c = value; *c; c++)
        if (*c < ' ' || *c > '~')
            return status_fail(ST_FAILED, "the value of the header %s is not printable ASCII", name);
    buf_printf(&req->headers, "%s: %s\r\n", name, value);
    return buf_status(&req->headers);
}

enum status request_redirect(struct request *req, enum http_status status, const char *location)
{
    req->status = status;
    return location ? request_add_header(req, "Location", location) : status_fail(ST_NO_MEMORY, "out of memory");
}

struct span request_bearer(const struct request *req)
{
    struct span credentials = span_trim(span_of(gateway_variable(req->gateway, "HTTP_AUTHORIZATION")));
    return span_is_fold(span_cut(&credentials, " "), "Bearer") ? span_trim(credentials) : span_of(NULL);
}

const char *http_method_name(enum http_method method)
{
    return method_names[method];
}

const char *http_status_name(enum http_status status)
{
    switch (status) {
    case HTTP_OK:
        return "OK";
    case HTTP_CREATED:
        return "Created";
    case HTTP_ACCEPTED:
        return "Accepted";
    case HTTP_NO_CONTENT:
        return "No Content";
    case HTTP_MOVED:
        return "Moved Permanently";
    case HTTP_FOUND:
        return "Found";
    case HTTP_SEE_OTHER:
        return "See Other";
    case HTTP_NOT_MODIFIED:
        return "Not Modified";
    case HTTP_BAD_REQUEST:
        return "Bad Request";
    case HTTP_UNAUTHORIZED:
        return "Unauthorized";
    case HTTP_FORBIDDEN:
        return "Forbidden";
    case HTTP_NOT_FOUND:
        return "Not Found";
    case HTTP_METHOD_NOT_ALLOWED:
        return "Method Not Allowed";
    case HTTP_NOT_ACCEPTABLE:
        return "Not Acceptable";
    case HTTP_CONFLICT:
        return "Conflict";
    case HTTP_GONE:
        return "Gone";
    case HTTP_CONTENT_TOO_LARGE:
        return "Content Too Large";
    case HTTP_URI_TOO_LONG:
        return "URI Too Long";
    case HTTP_UNSUPPORTED_TYPE:
        return "Unsupported Media Type";
    case HTTP_UNPROCESSABLE:
        return "Unprocessable Content";
    case HTTP_TOO_MANY_REQUESTS:
        return "Too Many Requests";
    case HTTP_UNAVAILABLE:
        return "Service Unavailable";
    case HTTP_INTERNAL_ERROR:
        break;
    }
    return "Internal Server Error";
}
