/* The operations on subscribers, and their pages. The record of changes names one only by number. */
#include <inttypes.h>

#include "app/admin/campaign_part.h"
#include "app/store/audience.h"
#include "app/store/campaign_json.h"

static const struct fingerprint no_key;

enum status subscribers_list(struct call *call)
{
    const char *address = call_text(call, "address");
    const struct audience_filter filter = { address ? subscriber_key(call->arena, span_of(address)) : no_key,
                                            call_text(call, "channel"), call_text(call, "state") };
    struct db_rows rows;
    int64_t before_id = 0;
    enum status st = call_cursor(call, &before_id);
    if (st == ST_OK)
        st = audience_list(call->db, call->arena, &filter, before_id, call_rows_wanted(call), &rows);
    if (st == ST_OK)
        call_put_page(call, "subscribers", rows, "id");
    return st;
}

enum status subscribers_get(struct call *call)
{
    struct subscriber subscriber;
    const enum status st = subscriber_find(call->db, call->arena, call->id, no_key, &subscriber);
    return st == ST_OK ? subscriber_put_json(call->db, call->arena, call->doc, call->out, &subscriber) : st;
}

enum status subscribers_end(struct call *call)
{
    const enum status st = subscriber_leave(call->db, call->arena, call->id);
    return st == ST_OK ? subscribers_get(call) : st;
}

/* The subscriber of the path's {id}, or else whoever has or may one day have the field `address`. */
enum status subscribers_erase(struct call *call)
{
    const struct span address = span_of(call_text(call, "address"));
    struct subscriber subscriber = { .address.key = subscriber_key(call->arena, address) };
    bool found = false;
    enum status st = ST_OK;
    if (call->id)
        st = subscriber_find(call->db, call->arena, call->id, no_key, &subscriber);
    else if (!span_starts_fold(address, "http") && span_find(address, "@"))
        st = subscriber_mail_address(call->arena, address, &subscriber.address);
    if (st == ST_OK)
        st = subscriber_erase(call->db, call->arena, subscriber.address.key, &found);
    json_put_bool(call->doc, call->out, "found", found);
    call->next = "/admin/subscribers";
    return st;
}

enum status subscribers_download(struct request *req)
{
    struct screen screen = { .req = req, .doc = json_start() };
    enum status st = screen_ask(&screen, "subscriber_get", req->path_id, span_of(NULL));
    const enum status written = json_finish(&screen.doc, &req->body);
    req->content_type = TYPE_JSON;
    if (st == ST_OK)
        st = request_add_header(
            req, "Content-Disposition",
            arena_printf(req->arena, "attachment; filename=\"subscriber-%" PRId64 ".json\"", req->path_id));
    return st == ST_OK ? written : st;
}

/* The audience of a campaign to everyone, on each channel that is set up. */
enum status subscribers_prepare_list(struct screen *screen)
{
    const struct request *req = screen->req;
    const struct {
        const char *label;
        enum channel channel;
    } kinds[] = {
        { "By mail", channel_for_mail(req->settings) },
        { "In a browser", CHANNEL_WEBPUSH },
        { "In an app", CHANNEL_FCM },
    };
    struct json_object *sizes = json_put_array(&screen->doc, screen->doc.root, "sizes");
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        const struct campaign_draft draft = { .channel = kinds[i].channel, .notice = { "All", "All", NULL } };
        struct campaign_preview preview;
        if (channel_check(req->settings, draft.channel) != ST_OK)
            continue;
        const enum status st = campaign_preview(req->stores->primary, req->arena, req->settings, &draft, &preview);
        if (st != ST_OK)
            return st;
        struct json_object *size = json_put_object(&screen->doc, sizes, NULL);
        json_put_text(&screen->doc, size, "label", kinds[i].label);
        json_put_int(&screen->doc, size, "audience", preview.audience);
        json_put_bool(&screen->doc, size, "estimated", preview.estimated);
    }
    return ST_OK;
}

/* A template can neither walk an object nor tell midnight from no hour. */
enum status subscribers_prepare_one(struct screen *screen)
{
    struct json_doc *doc = &screen->doc;
    struct arena *arena = screen->req->arena;
    struct json_object *fields = json_object_object_get(doc->root, "fields");
    struct json_object *list = json_put_array(doc, doc->root, "field_list");
    for (const struct lh_entry *entry = fields ? lh_table_head(json_object_get_object(fields)) : NULL; entry;
         entry = lh_entry_next(entry)) {
        struct json_object *field = json_put_object(doc, list, NULL);
        json_put_text(doc, field, "label", lh_entry_k(entry));
        json_put_text(doc, field, "value", json_object_get_string(lh_entry_v(entry)));
    }
    const char *from = json_text_at(doc->root, "quiet_from");
    const char *to = json_text_at(doc->root, "quiet_to");
    const char *digest = json_text_at(doc->root, "digest_hour");
    json_put_text(doc, doc->root, "quiet", from && to ? arena_printf(arena, "%s:00 to %s:00", from, to) : "None");
    json_put_text(doc, doc->root, "digest", digest ? arena_printf(arena, "At %s:00", digest) : "None");
    return ST_OK;
}
