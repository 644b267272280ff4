#include "app/http/reply.h"

#include <inttypes.h>
#include <stdio.h>

#include "app/core/crypto.h"
#include "app/core/gzip.h"
#include "app/core/url.h"
#include "app/http/negotiate.h"

enum { SMALLEST_TO_COMPRESS = 256, USUAL_HEADERS_SIZE = 512 };

static const char any_origin_headers[] = "Access-Control-Allow-Origin: *\r\n"
                                         "Access-Control-Expose-Headers: ETag, Retry-After\r\n";

static void add_header(struct buf *out, const char *name, const char *value)
{
    buf_add_text(out, name);
    buf_add_text(out, ": ");
    buf_add_text(out, value);
    buf_add_text(out, "\r\n");
}

static void add_allow(struct buf *out, unsigned methods)
{
    const char *before = "Allow: ";
    for (enum http_method method = HTTP_GET; method < HTTP_OTHER; method++) {
        if (methods & 1U << method) {
            buf_add_text(out, before);
            buf_add_text(out, http_method_name(method));
            before = ", ";
        }
    }
    buf_add_text(out, "\r\n");
}

/* After a space; nothing for NULL. */
static const char *origin_of(struct arena *arena, const char *address)
{
    const struct url url = url_split(span_of(address));
    return address ? arena_printf(arena, " %.*s://%.*s", SPAN_ARG(url.scheme), SPAN_ARG(url.authority)) : "";
}

/* Pictures and the Like button may be on other hosts of the operator's. */
static void add_page_policy(const struct request *req, struct buf *out)
{
    const struct settings *settings = req->settings;
    const char *likes = origin_of(req->arena, settings->likes.url);
    const char *pictures = origin_of(req->arena, settings->pictures.url);
    if (likes && pictures)
        buf_printf(
            out,
            "Content-Security-Policy: default-src 'none'; script-src 'self'%s; style-src 'self'; img-src 'self'%s; "
            "connect-src 'self'%s; manifest-src 'self'; worker-src 'self'; "
            "base-uri 'none'; form-action 'self'; frame-ancestors 'none'\r\n"
            "Referrer-Policy: strict-origin-when-cross-origin\r\n",
            likes, pictures, likes);
}

static const char *varies_with(const struct request *req)
{
    if (req->status >= HTTP_BAD_REQUEST)
        return "Accept-Encoding, Accept";
    const bool depends_on_reader =
        text_equal(req->cache_control, CACHE_PRIVATELY) || text_equal(req->content_type, TYPE_HTML);
    return depends_on_reader ? "Accept-Encoding, Accept-Language, Cookie" : "Accept-Encoding";
}

static void add_standard_headers(const struct request *req, struct buf *out)
{
    buf_reserve(out, USUAL_HEADERS_SIZE);
    add_header(out, "Cache-Control", req->cache_control);
    add_header(out, "X-Content-Type-Options", "nosniff");
    if (req->content_type) {
        add_header(out, "Content-Type", req->content_type);
        add_header(out, "Vary", varies_with(req));
    }
    if (text_equal(req->content_type, TYPE_HTML))
        add_page_policy(req, out);
    if (req->any_origin)
        buf_add_text(out, any_origin_headers);
    if (req->allowed_methods)
        add_allow(out, req->allowed_methods);
}

bool reply_client_takes_gzip(const struct request *req)
{
    return negotiate_gzip(gateway_variable(req->gateway, "HTTP_ACCEPT_ENCODING"));
}

enum status reply_finish(struct request *req, bool gzip, struct reply *out)
{
    add_standard_headers(req, &req->headers);
    /* The draft's buffers and strings all live in the arena, so this one check covers them. */
    const enum status st = arena_status(req->arena);
    if (st != ST_OK)
        return st;
    const struct span plain = buf_span(&req->body);
    const bool storable = req->status == HTTP_OK && !text_equal(req->cache_control, CACHE_NEVER);
    *out = (struct reply){
        .status = req->status,
        .headers = buf_span(&req->headers),
        .body = plain,
        .etag = storable ? hash_quick(plain, 0) | 1 : 0,
    };
    return reply_recode(req->arena, gzip, out);
}

enum status reply_recode(struct arena *arena, bool gzip, struct reply *reply)
{
    if (gzip == reply->gzipped || (gzip && reply->body.len < SMALLEST_TO_COMPRESS))
        return ST_OK;
    reply->gzipped = gzip;
    if (gzip)
        return gzip_compress(arena, reply->body, &reply->body);
    if (gzip_expand(arena, reply->body, arena->limit, &reply->body) != ST_OK)
        return status_fail(ST_FAILED, "cannot expand a compressed reply");
    return ST_OK;
}

enum status reply_send(struct request *req, const struct reply *reply)
{
    struct reply coded = *reply;
    const enum status st = reply_recode(req->arena, reply->gzipped && reply_client_takes_gzip(req), &coded);
    if (st != ST_OK)
        return st;
    const bool gzipped = coded.gzipped;
    const struct span body = coded.body;

    /* The two codings are different bytes, so each has its own tag. */
    char etag[32];
    snprintf(etag, sizeof etag, "\"%016" PRIx64 "%s\"", reply->etag, gzipped ? "-gz" : "");
    const bool unchanged =
        reply->etag && negotiate_unchanged(gateway_variable(req->gateway, "HTTP_IF_NONE_MATCH"), etag);
    const enum http_status status = unchanged ? HTTP_NOT_MODIFIED : reply->status;
    const bool has_body = status != HTTP_NOT_MODIFIED && status != HTTP_NO_CONTENT;

    struct buf head = buf_in(req->arena);
    buf_reserve(&head, reply->headers.len + USUAL_HEADERS_SIZE);
    buf_printf(&head, "Status: %d %s\r\n", (int)status, http_status_name(status));
    buf_add_span(&head, reply->headers);
    if (reply->etag)
        add_header(&head, "ETag", etag);
    if (has_body && gzipped)
        add_header(&head, "Content-Encoding", "gzip");
    if (has_body)
        buf_printf(&head, "Content-Length: %zu\r\n", body.len);
    buf_add_text(&head, "\r\n");
    if (head.status != ST_OK)
        return buf_status(&head);

    gateway_write(req->gateway, buf_span(&head));
    if (has_body && req->method != HTTP_HEAD)
        gateway_write(req->gateway, body);
    return ST_OK;
}
