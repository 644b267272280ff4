/* POST /webhooks/delivery-status and /webhooks/sendgrid: what providers say became of messages. An event about a
 * message that is not ours is passed by, since a provider would only send a refused batch again. */
#include "app/http/webhook_sender.h"
#include "app/site/admission.h"
#include "app/site/notify_routes.h"
#include "app/site/sendgrid.h"

struct report {
    struct request *req;
    struct digest secret;
    struct delivery_event *events;
    size_t count;
    size_t leavers;
};

typedef enum status event_reader(struct report *report, struct json_object *event);

static void add_if_ours(struct report *report, struct span message_id, enum delivery_status status)
{
    int64_t message = 0;
    if (ticket_read(DIGEST_SPAN(report->secret), TICKET_MESSAGE, message_id, &message))
        report->events[report->count++] = (struct delivery_event){ message, status };
}

static enum status read_own_event(struct report *report, struct json_object *event)
{
    const struct span message_id = json_span_at(event, "message_id");
    enum delivery_status status = DELIVERY_DELIVERED;
    const enum status st = message_id.len ? delivery_status_parse(json_span_at(event, "status"), &status)
                                          : status_fail(ST_INVALID, "message_id is required");
    if (st == ST_OK)
        add_if_ours(report, message_id, status);
    return st;
}

static enum status let_leave(struct report *report, struct span email)
{
    const struct request *req = report->req;
    struct subscriber subscriber;
    enum status st =
        subscriber_find(req->stores->primary, req->arena, 0, subscriber_key(req->arena, email), &subscriber);
    if (st == ST_OK)
        st = subscriber_leave(req->stores->primary, req->arena, subscriber.id);
    report->leavers += st == ST_OK;
    return st == ST_NOT_FOUND ? ST_OK : st;
}

static enum status read_sendgrid_event(struct report *report, struct json_object *event)
{
    enum delivery_status status = DELIVERY_DELIVERED;
    if (sendgrid_status(event, &status))
        add_if_ours(report, sendgrid_message_id(event), status);
    return sendgrid_is_leaving(event) ? let_leave(report, json_span_at(event, "email")) : ST_OK;
}

static enum status take_events(struct request *req, struct json_object *body, event_reader *read)
{
    const bool is_array = json_object_is_type(body, json_type_array);
    const size_t given = is_array ? json_object_array_length(body) : 1;
    if (given > DELIVERY_EVENTS_MAX)
        return status_fail(ST_TOO_LARGE, "more than %d events at once", DELIVERY_EVENTS_MAX);
    struct report report = { req, .events = arena_alloc_array(req->arena, given + 1, sizeof *report.events) };
    enum status st = report.events ? admission_secret(req, &report.secret) : arena_status(req->arena);
    for (size_t i = 0; st == ST_OK && i < given; i++) {
        st = read(&report, is_array ? json_object_array_get_idx(body, i) : body);
        if (st == ST_INVALID) {
            req->status = HTTP_UNPROCESSABLE;
            return status_wrap(st, "event %zu", i + 1);
        }
    }
    if (st == ST_OK)
        st = delivery_track(req->stores->primary, req->arena, req->settings, report.events, report.count);
    if (st != ST_OK)
        return st;
    const size_t accepted = report.count + report.leavers;
    req->status = HTTP_ACCEPTED;
    req->content_type = TYPE_JSON;
    buf_printf(&req->body, "{\"accepted\":%zu,\"ignored\":%zu}\n", accepted, given - accepted);
    return buf_status(&req->body);
}

static enum status take_report(struct request *req, event_reader *read)
{
    struct json_object *body = NULL;
    db_retry(req->stores->primary);
    enum status st = json_read(req->content, &body);
    if (st == ST_OK)
        st = take_events(req, body, read);
    json_object_put(body);
    return st;
}

enum status webhook_delivery_status(struct request *req)
{
    const char *const *secret = &req->settings->gateway.secret;
    const enum status st = webhook_check_sender(req, (struct text_list){ secret, *secret != NULL });
    return st == ST_OK ? take_report(req, read_own_event) : st;
}

enum status webhook_sendgrid(struct request *req)
{
    const char *timestamp = gateway_variable(req->gateway, "HTTP_X_TWILIO_EMAIL_EVENT_WEBHOOK_TIMESTAMP");
    const char *signature = gateway_variable(req->gateway, "HTTP_X_TWILIO_EMAIL_EVENT_WEBHOOK_SIGNATURE");
    const enum status st = sendgrid_check(req->arena, req->settings->mail.sendgrid_key, span_of(timestamp),
                                          req->content, span_of(signature));
    if (st == ST_DENIED)
        req->status = HTTP_UNAUTHORIZED;
    return st == ST_OK ? take_report(req, read_sendgrid_event) : st;
}
