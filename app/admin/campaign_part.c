/* Campaigns and subscribers: their operations and pages, and what /openapi.json says of the public routes. */
#include "app/admin/campaign_part.h"

#include "app/admin/console.h"
#include "app/core/notice.h"
#include "app/core/url.h"

/* clang-format off */
#define CHANNELS CHOICES("email", "webpush", "fcm", "gateway")

/* What is written to one person is erased with them, so it is kept out of the record of changes. */
#define NOTICE_FIELDS(to_one) \
    { "title", FIELD_LINE, "Title", "{{name}} is a subscriber's field, and {{name|reader}} has a default.", \
      .required = true, .max = NOTICE_TITLE_MAX, .personal = (to_one) }, \
    { "url", FIELD_LINE, "Link", .max = URL_MAX, .personal = (to_one) }, \
    { "body", FIELD_TEXT, "Text", .required = true, .max = NOTICE_BODY_MAX, .personal = (to_one) }, \
    { "delivery", FIELD_CHOICE, .help = "At most once by default for email, and at least once otherwise.", \
      .choices = CHOICES("at-most-once", "at-least-once") }, \
    { "send_at", FIELD_TIME, .help = "Now by default." }, \
    { "lifetime", FIELD_INT, .help = "Seconds from then until what is unsent is dropped.", .max = 366 * DAY }, \
    { "idempotency_key", FIELD_LINE, .help = "In place of the header Idempotency-Key.", .max = 255, .personal = true }
#define DRAFT_FIELDS(to_one) \
    { "channel", FIELD_CHOICE, .required = true, .choices = CHANNELS }, NOTICE_FIELDS(to_one), \
    { "regions", FIELD_LINE, .help = "Only those who chose one of these; separated by commas.", .max = 2000 }, \
    { "topics", FIELD_LINE, .help = "The same for topics.", .max = 2000 }, \
    { "fields", FIELD_TEXT, .help = "Only those who have all of these: a name=value on each line.", .personal = true }
#define MESSAGE_FIELDS \
    { "channel", FIELD_CHOICE, .help = "The subscriber's own by default.", .choices = CHANNELS }, NOTICE_FIELDS(true)
#define ADDRESS_FIELD(name) \
    { name, FIELD_LINE, .help = "A mail address, a push endpoint or an FCM token.", .required = true, .max = URL_MAX, \
      .personal = true }

static const struct operation operations[] = {
    { "campaign_list", HTTP_GET, "/api/campaigns", ACCESS_CAMPAIGNS, "List campaigns and alerts, newest first",
      FIELDS({ "all", FIELD_FLAG, .help = "Also digests, single messages, tests and confirmations." }, PAGING_FIELDS),
      "{campaigns:[Campaign] next_cursor:text?}", .run = campaigns_list },
    { "campaign_create", HTTP_POST, "/api/campaigns", ACCESS_CAMPAIGNS,
      "Queue a campaign; a repeat with the same Idempotency-Key gives the first", FIELDS(DRAFT_FIELDS(false)),
      "Campaign", HTTP_CREATED, campaigns_create, .done = "Campaign queued." },
    { "campaign_preview", HTTP_POST, "/api/campaigns/preview", ACCESS_CAMPAIGNS,
      "Count a draft's audience, and fill it in for the first of them", FIELDS(DRAFT_FIELDS(true)),
      "{audience:int estimated:bool address:text? title:text body:text url:text? blank_fields:[text]}",
      .run = campaigns_preview },
    { "campaign_test", HTTP_POST, "/api/campaigns/test", ACCESS_CAMPAIGNS, "Send a draft to one address, at once",
      FIELDS(ADDRESS_FIELD("to"), DRAFT_FIELDS(true)), "Campaign", HTTP_CREATED, campaigns_test,
      .done = "Test queued." },
    { "campaign_dead_letters", HTTP_GET, "/api/campaigns/dead-letters", ACCESS_CAMPAIGNS,
      "List the last 200 batches that ran out of attempts",
      FIELDS({ "campaign_id", FIELD_ID, .help = "Of all by default." }),
      "{dead_letters:[{id:id campaign_id:id messages:int died_at:time provider:text cause:text?}]}",
      .run = campaigns_dead_letters },
    { "campaign_get", HTTP_GET, "/api/campaigns/{id}", ACCESS_CAMPAIGNS, "A campaign and its counts",
      .reply = "Campaign", .run = campaigns_get },
    { "campaign_audience", HTTP_GET, "/api/campaigns/{id}/audience", ACCESS_CAMPAIGNS,
      "Count those whom it would reach if it started now", .reply = "{audience:int estimated:bool}",
      .run = campaigns_audience },
    { "campaign_progress", HTTP_GET, "/api/campaigns/{id}/progress", ACCESS_CAMPAIGNS, "Its counts over time",
      .reply = "{points:[{at:time sent:int delivered:int opened:int failed:int}]}", .run = campaigns_progress },
    { "campaign_approve", HTTP_POST, "/api/campaigns/{id}/approve", ACCESS_CAMPAIGNS, "Send a proposed alert",
      .reply = "Campaign", .run = campaigns_act, .button = "Approve", .warning = "It goes to its audience at once.",
      .done = "Alert approved." },
    { "campaign_pause", HTTP_POST, "/api/campaigns/{id}/pause", ACCESS_CAMPAIGNS, "Pause a campaign",
      .reply = "Campaign", .run = campaigns_act, .button = "Pause", .done = "Campaign paused." },
    { "campaign_resume", HTTP_POST, "/api/campaigns/{id}/resume", ACCESS_CAMPAIGNS, "Resume a campaign",
      .reply = "Campaign", .run = campaigns_act, .button = "Resume", .done = "Campaign resumed." },
    { "campaign_cancel", HTTP_POST, "/api/campaigns/{id}/cancel", ACCESS_CAMPAIGNS,
      "Cancel a campaign, or decline a proposed alert", .reply = "Campaign", .run = campaigns_act,
      .button = "Call off", .warning = "What has not left is never sent.", .done = "Campaign cancelled." },
    { "campaign_replay", HTTP_POST, "/api/campaigns/{id}/replay", ACCESS_CAMPAIGNS, "Try its dead letters again",
      .reply = "Campaign", .run = campaigns_act, .button = "Replay", .done = "Its dead letters are queued again." },
    { "message_send", HTTP_POST, "/api/messages", ACCESS_CAMPAIGNS,
      "Queue a message to one subscriber, by address; it honours Idempotency-Key",
      FIELDS(ADDRESS_FIELD("to"), MESSAGE_FIELDS), "Campaign", HTTP_CREATED, campaigns_send_one,
      .done = "Message queued." },

    { "subscriber_list", HTTP_GET, "/api/subscribers", ACCESS_CAMPAIGNS, "List or find subscribers, newest first",
      FIELDS({ "address", FIELD_LINE, "Address", .max = URL_MAX, .blank = "A whole mail address, endpoint or token" },
             { "channel", FIELD_CHOICE, "Channel", .choices = CHOICES("email", "webpush", "fcm"), .blank = "Any" },
             { "state", FIELD_CHOICE, "State", .blank = "Any",
               .choices = CHOICES("active", "pending", "left", "bounced", "complained", "gone") }, PAGING_FIELDS),
      "{subscribers:[{id:id channel:email|webpush|fcm address:text state:SubscriberState regions:[text] topics:[text]"
      " agreed_at:time? agreed_via:text?}] next_cursor:text?}", .run = subscribers_list },
    { "subscriber_get", HTTP_GET, "/api/subscribers/{id}", ACCESS_CAMPAIGNS, "Export all that is kept of a subscriber",
      .reply = "Subscriber", .run = subscribers_get },
    { "subscriber_message", HTTP_POST, "/api/subscribers/{id}/messages", ACCESS_CAMPAIGNS,
      "Queue a message to one subscriber; it honours Idempotency-Key", FIELDS(MESSAGE_FIELDS), "Campaign", HTTP_CREATED,
      campaigns_send_one, .button = "Send", .done = "Message queued." },
    { "subscriber_unsubscribe", HTTP_POST, "/api/subscribers/{id}/unsubscribe", ACCESS_CAMPAIGNS, "End a subscription",
      .reply = "Subscriber", .run = subscribers_end, .button = "Unsubscribe",
      .warning = "Only they can subscribe again.", .done = "Unsubscribed." },
    { "subscriber_erase", HTTP_DELETE, "/api/subscribers/{id}", ACCESS_CAMPAIGNS, "Erase a subscriber",
      .reply = "{found:bool}", .run = subscribers_erase, .button = "Erase",
      .warning = "Only a hash of the address is kept, so that no import brings it back.", .done = "Erased." },
    { "subscriber_erase_address", HTTP_POST, "/api/subscribers/erase", ACCESS_CAMPAIGNS,
      "Erase whoever has an address, and keep it out of imports", FIELDS(ADDRESS_FIELD("address")),
      "{found:bool}", .run = subscribers_erase, .done = "Erased." },
    { 0 },
};

static const struct console_page pages[] = {
    { "/admin/campaigns", ACCESS_CAMPAIGNS, "Campaigns", TEMPLATE_CAMPAIGN_LIST_HTML,
      CHOICES("campaign_list", "campaign_dead_letters"), .group = MENU_AUDIENCE,
      .icon = "M21 3 3 10.5l7 3.5 3.5 7zM21 3 10 14" },
    { "/admin/campaigns/new", ACCESS_CAMPAIGNS, "New campaign", TEMPLATE_CAMPAIGN_DRAFT_HTML,
      .prepare = campaigns_prepare_draft },
    { "/admin/campaigns/{id}", ACCESS_CAMPAIGNS, "Campaign", TEMPLATE_CAMPAIGN_SHOW_HTML,
      CHOICES("campaign_get", "campaign_progress", "campaign_dead_letters"), .prepare = campaigns_prepare_one },
    { "/admin/subscribers", ACCESS_CAMPAIGNS, "Subscribers", TEMPLATE_CAMPAIGN_PEOPLE_HTML, CHOICES("subscriber_list"),
      subscribers_prepare_list, MENU_AUDIENCE, "M3 6h18v13H3zM3 7l9 7 9-7" },
    { "/admin/subscribers/{id}", ACCESS_CAMPAIGNS, "Subscriber", TEMPLATE_CAMPAIGN_PERSON_HTML,
      CHOICES("subscriber_get"), .prepare = subscribers_prepare_one },
    { 0 },
};

#define WISHES "regions?:[text] topics?:[text] timezone?:text alerts?:bool tracked?:bool quiet_from?:int?" \
               " quiet_to?:int? daily_cap?:int? digest_hour?:int?"

static const struct outside_route outside[] = {
    { "subscription_add", HTTP_POST, "/subscriptions", "Register a browser or an app, or change its preferences",
      .body = "({token:text replaces?:text " WISHES "}"
              " {endpoint:url keys:{p256dh:text auth:text} replaces?:text " WISHES "})",
      .reply = "{id:id ticket:text preferences_url:url}", .status = HTTP_CREATED },
    { "subscription_get", HTTP_GET, "/subscriptions/{name}", "All that is kept of the holder of a ticket",
      .reply = "Subscriber" },
    { "subscription_erase", HTTP_DELETE, "/subscriptions/{name}", "Erase the holder of a ticket",
      .status = HTTP_NO_CONTENT },
    { "push_receipt_add", HTTP_POST, "/alerts/receipts", "Report that a push was shown or opened",
      .body = "{message_id:text status:delivered|opened}", .status = HTTP_NO_CONTENT },
    { "delivery_report", HTTP_POST, "/webhooks/delivery-status", "Report what became of messages, with gateway.secret",
      .body = "(DeliveryEvent [DeliveryEvent])", .reply = "{accepted:int ignored:int}", .status = HTTP_ACCEPTED,
      .signed_as_webhook = true },
    { "sendgrid_report", HTTP_POST, "/webhooks/sendgrid", "SendGrid's Event Webhook, signed for mail.sendgrid_key",
      .body = "[any]", .reply = "{accepted:int ignored:int}", .status = HTTP_ACCEPTED },
    { 0 },
};

static const struct shape shapes[] = {
    { "Campaign", "{id:id kind:campaign|alert|digest|single|test|confirmation"
                  " state:proposed|scheduled|sending|paused|cancelled|expired|done channel:email|webpush|fcm|gateway"
                  " delivery:at-most-once|at-least-once title:text body:text url:text? regions:[text] topics:[text]"
                  " fields:[text] subscriber_id:id? story_id:id? created_at:time send_at:time expires_at:time?"
                  " generating:bool total:int queued:int sent:int failed:int unknown:int skipped:int delivered:int"
                  " opened:int bounced:int complained:int why_paused:text? problem:text? repeated?:bool}" },
    { "SubscriberState", "active|pending|left|bounced|complained|gone" },
    { "Subscriber", "{id:id channel:email|webpush|fcm address:text state:SubscriberState agreed_at:time?"
                    " agreed_via:text? ended_at:time? " WISHES " fields:any"
                    " messages:[{campaign_id:id title:text queued_at:time state:queued|sent|failed|unknown|skipped"
                    " delivered:bool opened:bool bounced:bool complained:bool}]}" },
    { "DeliveryEvent", "{message_id:text status:delivered|opened|failed|bounced|complained at?:time}" },
    { 0 },
};
/* clang-format on */

const struct console_part campaign_part = { "Campaigns", operations, pages, shapes, outside };
