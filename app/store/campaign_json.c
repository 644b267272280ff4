#include "app/store/campaign_json.h"

#include "app/store/delivery.h"

static void put_notice(struct json_doc *doc, struct json_object *into, const struct notice *notice)
{
    json_put_text(doc, into, "title", notice->title);
    json_put_text(doc, into, "body", notice->body);
    json_put_text(doc, into, "url", notice->url);
}

void campaign_put_json(struct json_doc *doc, struct json_object *into, const struct campaign *campaign)
{
    json_put_id(doc, into, "id", campaign->id);
    json_put_text(doc, into, "kind", campaign_kind_name(campaign->kind));
    json_put_text(doc, into, "state", campaign->state);
    json_put_text(doc, into, "channel", channel_name(campaign->channel));
    json_put_text(doc, into, "delivery", delivery_rule_name(campaign->delivery));
    put_notice(doc, into, &campaign->notice);
    json_put_texts(doc, into, "regions", campaign->audience.regions);
    json_put_texts(doc, into, "topics", campaign->audience.topics);
    json_put_texts(doc, into, "fields", campaign->audience.fields);
    json_put_id(doc, into, "subscriber_id", campaign->subscriber_id);
    json_put_id(doc, into, "story_id", campaign->story_id);
    json_put_time(doc, into, "created_at", campaign->created_at);
    json_put_time(doc, into, "send_at", campaign->send_at);
    json_put_time(doc, into, "expires_at", campaign->expires_at);
    json_put_bool(doc, into, "generating", campaign->generating);
    json_put_int(doc, into, "total", campaign->total);
    json_put_int(doc, into, "queued", campaign->queued);
    json_put_int(doc, into, "sent", campaign->counts.sent);
    json_put_int(doc, into, "failed", campaign->counts.failed);
    json_put_int(doc, into, "unknown", campaign->counts.unknown);
    json_put_int(doc, into, "skipped", campaign->counts.skipped);
    json_put_int(doc, into, "delivered", campaign->counts.delivered);
    json_put_int(doc, into, "opened", campaign->counts.opened);
    json_put_int(doc, into, "bounced", campaign->counts.bounced);
    json_put_int(doc, into, "complained", campaign->counts.complained);
    json_put_text(doc, into, "why_paused", campaign->why_paused);
    json_put_text(doc, into, "problem", campaign->problem);
}

void campaign_put_preview_json(struct json_doc *doc, struct json_object *into, const struct campaign_preview *preview)
{
    json_put_int(doc, into, "audience", preview->audience);
    json_put_bool(doc, into, "estimated", preview->estimated);
    json_put_text(doc, into, "address", preview->address);
    put_notice(doc, into, &preview->notice);
    json_put_texts(doc, into, "blank_fields", preview->blank);
}

void campaign_put_dead_letter_json(struct json_doc *doc, struct json_object *into, const struct dead_letter *letter)
{
    json_put_id(doc, into, "id", letter->task_id);
    json_put_id(doc, into, "campaign_id", letter->campaign_id);
    json_put_int(doc, into, "messages", letter->messages);
    json_put_time(doc, into, "died_at", letter->died_at);
    json_put_text(doc, into, "provider", letter->provider);
    json_put_text(doc, into, "cause", letter->cause);
}

static void put_number_if(struct json_doc *doc, struct json_object *into, const char *key, int64_t number, bool is_set)
{
    if (is_set)
        json_put_int(doc, into, key, number);
    else
        json_put_text(doc, into, key, NULL);
}

static void put_preferences(struct json_doc *doc, struct json_object *into, const struct preferences *chosen)
{
    json_put_texts(doc, into, "regions", chosen->regions);
    json_put_texts(doc, into, "topics", chosen->topics);
    json_put_text(doc, into, "timezone", chosen->timezone);
    json_put_bool(doc, into, "alerts", chosen->alerts);
    json_put_bool(doc, into, "tracked", chosen->tracked);
    put_number_if(doc, into, "quiet_from", chosen->quiet_from, chosen->quiet_from != HOUR_NONE);
    put_number_if(doc, into, "quiet_to", chosen->quiet_to, chosen->quiet_to != HOUR_NONE);
    put_number_if(doc, into, "daily_cap", chosen->daily_cap, chosen->daily_cap != 0);
    put_number_if(doc, into, "digest_hour", chosen->digest_hour, chosen->digest_hour != HOUR_NONE);
}

static void put_record(struct json_doc *doc, struct json_object *into, const struct delivery_record *record)
{
    json_put_id(doc, into, "campaign_id", record->campaign_id);
    json_put_text(doc, into, "title", record->title);
    json_put_time(doc, into, "queued_at", record->queued_at);
    json_put_text(doc, into, "state", record->state);
    json_put_bool(doc, into, "delivered", record->delivered);
    json_put_bool(doc, into, "opened", record->opened);
    json_put_bool(doc, into, "bounced", record->bounced);
    json_put_bool(doc, into, "complained", record->complained);
}

void subscriber_put_row_json(struct arena *arena, struct json_doc *doc, struct json_object *into,
                             const struct subscriber *subscriber)
{
    json_put_id(doc, into, "id", subscriber->id);
    json_put_text(doc, into, "channel", channel_name(subscriber->address.kind));
    json_put_text(doc, into, "address", subscriber->address.text);
    json_put_text(doc, into, "state", subscriber->state);
    json_put_time(doc, into, "agreed_at", subscriber->agreed_at);
    json_put_text(doc, into, "agreed_via", subscriber->agreed_via);
    json_put_time(doc, into, "ended_at", subscriber->ended_at);
    put_preferences(doc, into, &subscriber->preferences);
    struct json_object *fields = json_put_object(doc, into, "fields");
    for (size_t i = 0; i < subscriber->fields.count; i++) {
        struct span value = span_of(subscriber->fields.items[i]);
        const char *name = span_dup(arena, span_cut(&value, "="));
        if (name)
            json_put_text(doc, fields, name, value.data);
    }
}

enum status subscriber_put_json(struct db *db, struct arena *arena, struct json_doc *doc, struct json_object *into,
                                const struct subscriber *subscriber)
{
    const struct delivery_record *records = NULL;
    size_t count = 0;
    const enum status st = delivery_history(db, arena, subscriber->id, &records, &count);
    if (st != ST_OK)
        return st;
    subscriber_put_row_json(arena, doc, into, subscriber);
    struct json_object *messages = json_put_array(doc, into, "messages");
    for (size_t i = 0; i < count; i++)
        put_record(doc, json_put_object(doc, messages, NULL), &records[i]);
    return arena_status(arena);
}
