/* The operations on campaigns. */
#include <inttypes.h>

#include "app/admin/campaign_part.h"
#include "app/store/audience.h"
#include "app/store/campaign_json.h"

enum { DEAD_LETTERS_SHOWN = 200 };

enum status campaigns_list(struct call *call)
{
    const size_t wanted = (size_t)call_rows_wanted(call);
    const struct campaign *campaigns = NULL;
    size_t count = 0;
    int64_t before_id = 0;
    enum status st = call_cursor(call, &before_id);
    if (st == ST_OK)
        st = campaign_list(call->db, call->arena, before_id, wanted, call_flag(call, "all"), &campaigns, &count);
    if (st != ST_OK)
        return st;
    struct json_object *list = json_put_array(call->doc, call->out, "campaigns");
    for (size_t i = 0; i < count && i + 1 < wanted; i++)
        campaign_put_json(call->doc, json_put_object(call->doc, list, NULL), &campaigns[i]);
    json_put_id(call->doc, call->out, "next_cursor", count == wanted ? campaigns[count - 2].id : 0);
    return ST_OK;
}

static enum status put_campaign(struct call *call, int64_t id)
{
    struct campaign campaign;
    const enum status st = campaign_find(call->db, call->arena, id, &campaign);
    if (st == ST_OK)
        campaign_put_json(call->doc, call->out, &campaign);
    call->subject = arena_printf(call->arena, "campaign %" PRId64, id);
    return st;
}

enum status campaigns_get(struct call *call)
{
    return put_campaign(call, call->id);
}

enum status campaigns_audience(struct call *call)
{
    struct campaign campaign;
    struct campaign_preview preview = { 0 };
    enum status st = campaign_find(call->db, call->arena, call->id, &campaign);
    if (st == ST_OK)
        st = campaign_count_audience(call->db, call->arena, &campaign, &preview);
    json_put_int(call->doc, call->out, "audience", preview.audience);
    json_put_bool(call->doc, call->out, "estimated", preview.estimated);
    return st;
}

enum status campaigns_progress(struct call *call)
{
    struct db_rows rows;
    enum status st = campaign_find(call->db, call->arena, call->id, &(struct campaign){ 0 });
    if (st == ST_OK)
        st = audience_progress(call->db, call->arena, call->id, &rows);
    if (st == ST_OK)
        json_put_rows(call->doc, call->out, "points", &rows, call->arena);
    return st;
}

enum status campaigns_dead_letters(struct call *call)
{
    const struct dead_letter *letters = NULL;
    size_t count = 0;
    const enum status st = campaign_dead_letters(call->db, call->arena, call_int(call, "campaign_id", call->id),
                                                 DEAD_LETTERS_SHOWN, &letters, &count);
    struct json_object *list = json_put_array(call->doc, call->out, "dead_letters");
    for (size_t i = 0; st == ST_OK && i < count; i++)
        campaign_put_dead_letter_json(call->doc, json_put_object(call->doc, list, NULL), &letters[i]);
    return st;
}

static enum status blame(const char *field, enum status st)
{
    return st == ST_INVALID ? status_wrap(st, "%s", field) : st;
}

static enum status read_fields(struct arena *arena, struct span lines, struct text_list *out)
{
    const char **fields = arena_alloc_array(arena, FIELDS_MAX, sizeof *fields);
    *out = (struct text_list){ fields, 0 };
    enum status st = arena_status(arena);
    while (fields && st == ST_OK && lines.len) {
        const struct span line = span_trim(span_cut(&lines, "\n"));
        if (line.len && out->count == FIELDS_MAX)
            return status_fail(ST_INVALID, "there are more than %d", FIELDS_MAX);
        st = line.len ? field_parse(arena, line, &fields[out->count++]) : ST_OK;
    }
    return st;
}

static enum status read_audience(const struct call *call, struct audience *out)
{
    struct arena *arena = call->arena;
    enum status st =
        blame("regions", subscriber_read_regions(arena, span_of(call_text(call, "regions")), &out->regions));
    if (st == ST_OK)
        st = blame("topics", subscriber_read_topics(arena, call->req->settings, span_of(call_text(call, "topics")),
                                                    &out->topics));
    return st == ST_OK ? blame("fields", read_fields(arena, span_of(call_text(call, "fields")), &out->fields)) : st;
}

/* The header's value is a quoted string by its specification, and bare by custom. */
static const char *idempotency_key(const struct call *call)
{
    struct span key = span_trim(span_of(gateway_variable(call->req->gateway, "HTTP_IDEMPOTENCY_KEY")));
    if (key.len > 2 && key.data[0] == '"' && key.data[key.len - 1] == '"')
        key = (struct span){ key.data + 1, key.len - 2 };
    return key.len ? span_dup(call->arena, key) : call_text(call, "idempotency_key");
}

static enum status read_draft(const struct call *call, struct campaign_draft *out)
{
    const char *channel = call_text(call, "channel");
    const char *delivery = call_text(call, "delivery");
    *out = (struct campaign_draft){
        .notice = { call_text(call, "title"), span_of(call_text(call, "body")).data, call_text(call, "url") },
        .send_at = call_int(call, "send_at", 0),
        .lifetime = call_int(call, "lifetime", 0),
        .idempotency_key = idempotency_key(call),
    };
    enum status st = channel ? channel_parse(span_of(channel), &out->channel) : ST_OK;
    if (st == ST_OK && delivery)
        st = delivery_rule_parse(span_of(delivery), &out->delivery);
    return st == ST_OK ? read_audience(call, &out->audience) : st;
}

static enum status create(struct call *call, const struct campaign_draft *draft)
{
    int64_t id = 0;
    bool repeated = false;
    const enum status st = campaign_create(call->db, call->arena, call->req->settings, draft, &id, &repeated);
    json_put_bool(call->doc, call->out, "repeated", repeated);
    call->next = arena_printf(call->arena, "/admin/campaigns/%" PRId64, id);
    return st == ST_OK ? put_campaign(call, id) : st;
}

enum status campaigns_create(struct call *call)
{
    struct campaign_draft draft;
    const enum status st = read_draft(call, &draft);
    return st == ST_OK ? create(call, &draft) : st;
}

enum status campaigns_preview(struct call *call)
{
    struct campaign_draft draft;
    struct campaign_preview preview;
    enum status st = read_draft(call, &draft);
    if (st == ST_OK)
        st = campaign_preview(call->db, call->arena, call->req->settings, &draft, &preview);
    if (st == ST_OK)
        campaign_put_preview_json(call->doc, call->out, &preview);
    return st;
}

enum status campaigns_test(struct call *call)
{
    struct campaign_draft draft;
    int64_t id = 0;
    enum status st = read_draft(call, &draft);
    if (st == ST_OK)
        st =
            campaign_send_test(call->db, call->arena, call->req->settings, &draft, span_of(call_text(call, "to")), &id);
    return st == ST_OK ? put_campaign(call, id) : st;
}

/* To the subscriber of the path's {id}, or else of the field `to`. */
enum status campaigns_send_one(struct call *call)
{
    const struct fingerprint key =
        call->id ? (struct fingerprint){ { 0 } } : subscriber_key(call->arena, span_of(call_text(call, "to")));
    struct campaign_draft draft;
    struct subscriber recipient;
    enum status st = read_draft(call, &draft);
    if (st == ST_OK)
        st = subscriber_find(call->db, call->arena, call->id, key, &recipient);
    if (st != ST_OK)
        return st;
    if (!text_equal(recipient.state, "active"))
        return status_fail(ST_CONFLICT, "that subscriber gets nothing: their state is \"%s\"", recipient.state);
    draft.kind = CAMPAIGN_SINGLE;
    draft.subscriber_id = recipient.id;
    if (!call_text(call, "channel"))
        draft.channel =
            channel_is_push(recipient.address.kind) ? recipient.address.kind : channel_for_mail(call->req->settings);
    return create(call, &draft);
}

enum status campaigns_act(struct call *call)
{
    static const char *const operations[] = {
        [CAMPAIGN_APPROVE] = "campaign_approve", [CAMPAIGN_PAUSE] = "campaign_pause",
        [CAMPAIGN_RESUME] = "campaign_resume",   [CAMPAIGN_CANCEL] = "campaign_cancel",
        [CAMPAIGN_REPLAY] = "campaign_replay",
    };
    for (size_t action = 0; action < COUNT_OF(operations); action++) {
        if (text_equal(call->operation->name, operations[action])) {
            const enum status st = campaign_act(call->db, call->arena, call->id, (enum campaign_action)action);
            return st == ST_OK ? put_campaign(call, call->id) : st;
        }
    }
    return status_fail(ST_FAILED, "%s is no action on a campaign", call->operation->name);
}
