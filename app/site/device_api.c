/* /subscriptions: browsers and apps register for push; and any subscriber's record, by their ticket. */
#include "app/site/admission.h"
#include "app/site/notify_routes.h"
#include "app/site/wishes.h"
#include "app/store/campaign_json.h"
#include "app/store/signup.h"

static enum status read_address(const struct request *req, struct json_object *body, struct subscriber_address *out)
{
    const struct span endpoint = json_span_at(body, "endpoint");
    const struct span token = json_span_at(body, "token");
    struct json_object *keys = json_object_object_get(body, "keys");
    if (!endpoint.len == !token.len)
        return status_fail(ST_INVALID, "give an object with either endpoint and keys, for Web Push, or token, for FCM");
    const enum status st = channel_check(req->settings, token.len ? CHANNEL_FCM : CHANNEL_WEBPUSH);
    if (st != ST_OK)
        return st;
    return token.len ? subscriber_fcm_address(req->arena, token, out)
                     : subscriber_push_address(req->arena, endpoint, json_span_at(keys, "p256dh"),
                                               json_span_at(keys, "auth"), out);
}

/* The subscription whose preferences carry over: the one that is being replaced, or else this address's own. */
static enum status find_earlier(const struct request *req, struct span replaces,
                                const struct subscriber_address *address, struct subscriber *out)
{
    enum status st = replaces.len ? admission_find(req, TICKET_SUBSCRIBER, replaces, out) : ST_NOT_FOUND;
    if (st == ST_OK && out->address.kind != address->kind)
        return status_fail(ST_INVALID, "replaces is a subscription of another channel");
    if (st == ST_NOT_FOUND)
        st = subscriber_find(req->stores->primary, req->arena, 0, address->key, out);
    if (st == ST_NOT_FOUND)
        *out = (struct subscriber){ .preferences = PREFERENCES_DEFAULT };
    return st == ST_NOT_FOUND ? ST_OK : st;
}

static enum status enrol(const struct request *req, struct json_object *body, int64_t *id)
{
    struct signup signup;
    struct subscriber earlier;
    enum status st = read_address(req, body, &signup.address);
    if (st == ST_OK)
        st = find_earlier(req, json_span_at(body, "replaces"), &signup.address, &earlier);
    if (st != ST_OK)
        return st;
    const char *known = field_find(earlier.fields, span_of(FIELD_LANGUAGE));
    signup.language = known ? known : visitor_language(req)->language;
    signup.preferences = earlier.preferences;
    st = wishes_read_json(req, body, &signup.preferences);
    return st == ST_OK ? signup_register(req->stores->primary, req->arena, &signup, earlier.id, id) : st;
}

enum status device_register(struct request *req)
{
    struct json_object *body = NULL;
    const char *ticket = NULL;
    int64_t id = 0;
    enum status st = visitor_check_origin(req);
    if (st == ST_OK)
        st = admission_limit(req);
    if (st == ST_OK)
        st = json_read(req->content, &body);
    if (st == ST_OK)
        st = enrol(req, body, &id);
    json_object_put(body);
    if (st == ST_OK)
        st = admission_issue(req, id, &ticket);
    if (st != ST_OK)
        return st;
    struct json_doc doc = json_start();
    json_put_id(&doc, doc.root, "id", id);
    json_put_text(&doc, doc.root, "ticket", ticket);
    json_put_text(&doc, doc.root, "preferences_url",
                  arena_printf(req->arena, "%s" PATH_PREFERENCES "%s", req->settings->site.url, ticket));
    req->status = HTTP_CREATED;
    req->content_type = TYPE_JSON;
    return json_finish(&doc, &req->body);
}

enum status device_export(struct request *req)
{
    struct subscriber holder;
    enum status st = admission_find(req, TICKET_SUBSCRIBER, req->path_name, &holder);
    if (st == ST_OK)
        st = request_add_header(req, "X-Robots-Tag", "noindex");
    if (st != ST_OK)
        return st;
    struct json_doc doc = json_start();
    st = subscriber_put_json(req->stores->primary, req->arena, &doc, doc.root, &holder);
    const enum status written = json_finish(&doc, &req->body);
    req->content_type = TYPE_JSON;
    return st == ST_OK ? written : st;
}

enum status device_erase(struct request *req)
{
    struct subscriber holder;
    enum status st = admission_find(req, TICKET_SUBSCRIBER, req->path_name, &holder);
    if (st == ST_OK)
        st = subscriber_erase(req->stores->primary, req->arena, holder.address.key, &(bool){ false });
    if (st == ST_OK)
        req->status = HTTP_NO_CONTENT;
    return st;
}
