#include "app/likes/endpoint.h"

#include "app/core/json.h"
#include "app/http/query.h"
#include "app/http/rate_limit.h"
#include "app/http/reply.h"
#include "app/likes/admit.h"
#include "app/likes/metrics.h"
#include "app/likes/partners.h"
#include "app/likes/resolvers.h"
#include "app/likes/service.h"

#define TYPE_GRAPHQL "application/graphql-response+json"
#define UTF8 "; charset=utf-8"

enum { ONE_PACKET = 1200, RETRY_SECONDS = 5 };

/* The request as JSON, whichever way it came. The reader ends `root` with json_object_put(). */
struct parameters {
    struct json_object *root;
    struct gql_request request;
};

/* The older type is for clients that do not ask for the newer, and has status 200 for a query that is wrong. */
static bool wants_graphql_type(const struct request *req)
{
    for (struct span rest = span_of(gateway_variable(req->gateway, "HTTP_ACCEPT")); rest.len;) {
        struct span entry = span_cut(&rest, ",");
        if (span_is_fold(span_trim(span_cut(&entry, ";")), TYPE_GRAPHQL))
            return !span_is_fold(span_trim(entry), "q=0");
    }
    return false;
}

static enum status read_body(struct request *req, struct json_object **out)
{
    struct span options = span_of(gateway_variable(req->gateway, "CONTENT_TYPE"));
    if (!span_is_fold(span_trim(span_cut(&options, ";")), TYPE_JSON) ||
        (span_find_fold(options, "charset") && !span_find_fold(options, "utf-8"))) {
        req->status = HTTP_UNSUPPORTED_TYPE;
        return status_fail(ST_INVALID, "the Content-Type must be application/json, in UTF-8");
    }
    const enum status st = json_read(req->content, out);
    if (st != ST_OK)
        return status_wrap(st, "the body");
    return json_object_is_type(*out, json_type_object) ? ST_OK
                                                       : status_fail(ST_INVALID, "the body must be one JSON object");
}

static enum status read_address_part(struct request *req, const char *name, bool is_json, struct json_object *root)
{
    const char *text = NULL;
    struct json_object *value = NULL;
    enum status st = query_text(req->arena, req->query, name, &text);
    if (st != ST_OK || !text)
        return st;
    if (is_json && (st = json_read(span_of(text), &value)) != ST_OK)
        return status_wrap(st, "%s", name);
    if ((is_json || (value = json_object_new_string(text))) && json_object_object_add(root, name, value) == 0)
        return ST_OK;
    json_object_put(value);
    return status_fail(ST_NO_MEMORY, "out of memory");
}

static const struct {
    const char *name;
    enum json_type type;
} parts[] = {
    { "query", json_type_string },
    { "operationName", json_type_string },
    { "variables", json_type_object },
    { "extensions", json_type_object },
};

static enum status read_address(struct request *req, struct json_object **out)
{
    *out = json_object_new_object();
    enum status st = *out ? ST_OK : status_fail(ST_NO_MEMORY, "out of memory");
    for (size_t i = 0; st == ST_OK && i < COUNT_OF(parts); i++)
        st = read_address_part(req, parts[i].name, parts[i].type == json_type_object, *out);
    return st;
}

static enum status read_parameters(struct request *req, struct parameters *out)
{
    const enum status st = req->method == HTTP_POST ? read_body(req, &out->root) : read_address(req, &out->root);
    if (st != ST_OK)
        return st;
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        struct json_object *value = json_object_object_get(out->root, parts[i].name);
        if (value && !json_object_is_type(value, parts[i].type))
            return status_fail(ST_INVALID, "\"%s\" must be a JSON %s", parts[i].name, json_type_to_name(parts[i].type));
    }
    out->request = (struct gql_request){
        .query = json_span(json_object_object_get(out->root, "query")),
        .operation_name = json_span(json_object_object_get(out->root, "operationName")),
        .variables = json_object_object_get(out->root, "variables"),
    };
    return out->request.query.data ? ST_OK : status_fail(ST_INVALID, "\"query\" is missing");
}

static void add_only_errors(struct request *req, const struct gql_errors *errors)
{
    buf_add_char(&req->body, '{');
    gql_errors_add(&req->body, errors);
    buf_add_char(&req->body, '}');
}

/* ST_OK once there is a reply, though that may be of errors. */
static enum status run(struct like_call *call, const struct gql_request *request, bool *has_errors)
{
    struct request *req = call->req;
    struct gql_operation operation;
    const bool valid = gql_prepare(req->arena, &like_setup()->schema, request, &operation);
    if (valid && operation.root == operation.schema->mutation && req->method != HTTP_POST) {
        req->status = HTTP_METHOD_NOT_ALLOWED;
        req->allowed_methods = 1U << HTTP_POST;
        return status_fail(ST_INVALID, "a mutation must be sent by POST");
    }
    if (valid && resolvers_prepare(call, &operation)) {
        gql_execute(&operation, call, &req->body);
    } else {
        req->status = wants_graphql_type(req) ? HTTP_BAD_REQUEST : HTTP_OK;
        add_only_errors(req, &operation.errors);
    }
    *has_errors = operation.errors.count > 0;
    return ST_OK;
}

static enum status answer(struct request *req, bool *has_errors)
{
    struct like_call call = { .req = req };
    struct parameters parameters = { 0 };
    enum status st = admit_origin(req);
    if (st == ST_OK && req->method == HTTP_OPTIONS) {
        req->status = HTTP_NO_CONTENT;
        return ST_OK;
    }
    if (st == ST_OK)
        st = rate_limit_check(req);
    if (st == ST_OK)
        st = admit_viewer(req, &call.viewer);
    if (st == ST_OK)
        st = read_parameters(req, &parameters);
    if (st == ST_OK)
        st = run(&call, &parameters.request, has_errors);
    json_object_put(parameters.root);
    return st;
}

static void add_headers(struct request *req)
{
    if (req->body.len)
        req->content_type = wants_graphql_type(req) ? TYPE_GRAPHQL UTF8 : TYPE_JSON UTF8;
    if (req->status == HTTP_UNAUTHORIZED)
        request_add_header(req, "WWW-Authenticate", "Bearer");
    if (req->status == HTTP_TOO_MANY_REQUESTS || req->status == HTTP_UNAVAILABLE)
        buf_printf(&req->headers, "Retry-After: %d\r\n", req->retry_after ? (int)req->retry_after : RETRY_SECONDS);
    if (req->status >= HTTP_BAD_REQUEST)
        request_add_header(req, "X-Request-Id", req->id);
}

enum status endpoint_serve(struct request *req)
{
    const int64_t began_us = metrics_clock_us();
    bool has_errors = false;
    const enum status st = answer(req, &has_errors);
    if (st != ST_OK) {
        struct gql_errors errors = gql_errors_make(req->arena, span_of(NULL));
        const char *code = resolvers_explain(req, st);
        gql_fail_field(&errors, code, NULL, NULL, status_cause(st));
        add_only_errors(req, &errors);
    }
    add_headers(req);
    req->afterwards = partners_tend;
    metrics_note_request(req, has_errors || st != ST_OK, began_us);
    return reply_finish(req, req->body.len > ONE_PACKET && reply_client_takes_gzip(req), &req->finished);
}
