/* What readers' own programs tell of a message: a mail's picture, a signed link, and a receipt for a push. */
#include "app/core/log.h"
#include "app/core/url.h"
#include "app/http/client.h"
#include "app/http/query.h"
#include "app/site/admission.h"
#include "app/site/notify_routes.h"
#include "app/store/delivery.h"

/* The reader gets their picture or article whether or not this works. */
static void note_opening(const struct request *req, int64_t message)
{
    if (req->method != HTTP_GET || !req->settings->notify.tracking || client_is_automatic(req->gateway))
        return;
    const struct delivery_event event = { message, DELIVERY_OPENED };
    const enum status st = delivery_track(req->stores->primary, req->arena, req->settings, &event, 1);
    if (st != ST_OK)
        log_warning("opening not recorded", log_cause(st));
}

enum status tracking_picture(struct request *req)
{
    static const char clear_pixel[] =
        "GIF89a\1\0\1\0\x80\0\0\0\0\0\0\0\0!\xF9\4\1\0\0\0\0,\0\0\0\0\1\0\1\0\0\2\2D\1\0;";
    int64_t message = 0;
    const enum status st = admission_read(req, TICKET_MESSAGE, req->path_name, &message);
    if (st != ST_OK)
        return st;
    note_opening(req, message);
    req->content_type = "image/gif";
    buf_add(&req->body, clear_pixel, sizeof clear_pixel - 1);
    return buf_status(&req->body);
}

enum status tracking_follow(struct request *req)
{
    struct digest secret;
    const char *target = NULL;
    const char *signature = NULL;
    int64_t message = 0;
    enum status st = query_text(req->arena, req->query, "to", &target);
    if (st == ST_OK)
        st = query_text(req->arena, req->query, "sig", &signature);
    if (st == ST_OK)
        st = admission_read(req, TICKET_MESSAGE, req->path_name, &message);
    if (st == ST_OK)
        st = admission_secret(req, &secret);
    if (st != ST_OK)
        return st;
    const char *location = url_normalize(req->arena, target);
    if (!location || !ticket_allows_target(DIGEST_SPAN(secret), req->path_name, span_of(target), span_of(signature)))
        return status_fail(ST_NOT_FOUND, "this link has been changed or cut short");
    note_opening(req, message);
    return request_redirect(req, HTTP_FOUND, location);
}

/* A message's id is proof enough of these two. Only a provider may say that one bounced. */
static enum status read_receipt(const struct request *req, struct json_object *body, struct delivery_event *out)
{
    if (delivery_status_parse(json_span_at(body, "status"), &out->status) != ST_OK ||
        (out->status != DELIVERY_DELIVERED && out->status != DELIVERY_OPENED))
        return status_fail(ST_INVALID, "status must be delivered or opened");
    const enum status st = admission_read(req, TICKET_MESSAGE, json_span_at(body, "message_id"), &out->message);
    return st == ST_NOT_FOUND ? status_fail(ST_INVALID, "message_id is not that of a message of ours") : st;
}

enum status tracking_receipt(struct request *req)
{
    struct json_object *body = NULL;
    struct delivery_event event;
    enum status st = json_read(req->content, &body);
    if (st == ST_OK)
        st = read_receipt(req, body, &event);
    json_object_put(body);
    if (st == ST_OK)
        st = delivery_track(req->stores->primary, req->arena, req->settings, &event, 1);
    if (st == ST_OK)
        req->status = HTTP_NO_CONTENT;
    return st;
}
