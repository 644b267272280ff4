/* Firebase Cloud Messaging, HTTP v1: one request for each token, many at once on an HTTP/2 connection. */
#include <inttypes.h>
#include <stdlib.h>

#include "app/core/json.h"
#include "app/core/url.h"
#include "jobs/notify/google_account.h"
#include "jobs/notify/wire.h"

enum { ROOM_FOR_THE_NOTICE = 3500, REST_AFTER_BARE_429 = 60 };

struct fcm {
    const struct settings *settings;
    struct google_account *account;
    int64_t tokens_dropped;
    unix_time dropped_at;
};

static void add_message(struct buf *out, const struct batch *batch, const struct letter *letter)
{
    const struct notice notice = notice_within(out->arena, letter->notice, ROOM_FOR_THE_NOTICE);
    const char *id = letter->id.text;
    const int64_t time_to_live = batch_time_to_live(batch);
    const bool urgent = batch_is_urgent(batch);
    buf_add_text(out, "{\"message\":{\"token\":");
    json_add_string(out, letter->to->address);
    buf_add_text(out, ",\"notification\":{\"title\":");
    json_add_string(out, notice.title);
    buf_add_text(out, ",\"body\":");
    json_add_string(out, notice.body);
    buf_printf(out, "},\"data\":{\"id\":\"%s\",\"track\":\"%s\",\"url\":", id, letter->tracked ? "true" : "false");
    json_add_string(out, notice.url ? notice.url : "");
    /* The tag and the collapse id make a device show a repeat in place of the first. */
    buf_printf(out, "},\"android\":{\"priority\":\"%s\",\"ttl\":\"%" PRId64 "s\",\"notification\":{\"tag\":\"%s\"}},",
               urgent ? "HIGH" : "NORMAL", time_to_live, id);
    buf_printf(out,
               "\"apns\":{\"headers\":{\"apns-priority\":\"%d\",\"apns-expiration\":\"%" PRId64
               "\",\"apns-collapse-id\":\"%s\"}}}}",
               urgent ? 10 : 5, clock_now() + time_to_live, id);
}

static enum status write_post(void *self, struct arena *arena, const struct parcel *parcel, struct post *post)
{
    struct fcm *fcm = self;
    const char *token = NULL;
    const enum status st = google_account_token(fcm->account, &token);
    if (st != ST_OK)
        return st;
    struct buf url = buf_in(arena);
    buf_printf(&url, "%s/v1/projects/", fcm->settings->fcm.url);
    url_add_encoded(&url, span_of(google_account_project(fcm->account)));
    buf_add_text(&url, "/messages:send");
    post->url = buf_text(&url);
    post->headers[0] = "Content-Type: application/json";
    post->headers[1] = arena_printf(arena, "Authorization: Bearer %s", token);
    post->headers[2] = "X-Goog-Api-Format-Version: 2"; /* the older format of errors lacks FCM's own code */
    post->note = fcm->tokens_dropped;
    add_message(&post->body, parcel->stretch->batch, parcel->letters);
    return arena_status(arena);
}

/* FCM's own code, as opposed to that of Google's front end; NULL if there is none. */
static const char *error_code(struct json_object *error)
{
    struct json_object *details = json_object_object_get(error, "details");
    for (size_t i = 0; json_object_is_type(details, json_type_array) && i < json_object_array_length(details); i++) {
        struct json_object *detail = json_object_array_get_idx(details, i);
        const char *type = json_span(json_object_object_get(detail, "@type")).data;
        if (text_equal(type, "type.googleapis.com/google.firebase.fcm.v1.FcmError"))
            return json_span(json_object_object_get(detail, "errorCode")).data;
    }
    return NULL;
}

/* Whether a request that was refused for its access token deserves another go with a new one. */
static bool may_renew(struct fcm *fcm, const struct answer *answer)
{
    if (answer->note < fcm->tokens_dropped)
        return true;
    if (clock_now() < fcm->dropped_at + MINUTE)
        return false;
    google_account_drop_token(fcm->account);
    fcm->tokens_dropped++;
    fcm->dropped_at = clock_now();
    return true;
}

static void read_answer(void *self, const struct parcel *parcel, const struct answer *answer)
{
    struct json_object *reply = NULL;
    const bool has_error = answer->code / 100 != 2 && json_read(answer->body, &reply) == ST_OK;
    struct json_object *error = has_error ? json_object_object_get(reply, "error") : NULL;
    const char *code = error_code(error);
    struct outcome outcome =
        answer_outcome(answer, code ? code : json_span(json_object_object_get(error, "status")).data);
    if (text_equal(code, "UNREGISTERED"))
        outcome.verdict = VERDICT_NO_SUCH_ADDRESS;
    else if (text_equal(code, "SENDER_ID_MISMATCH") || (answer->code == 401 && code))
        outcome.verdict = VERDICT_REFUSED; /* FCM's own 401 is about Apple's or a browser's credentials, not ours */
    else if (answer->code == 401 && may_renew(self, answer))
        outcome = (struct outcome){ .verdict = VERDICT_UNSENT };
    else if (answer->code == 429 && !outcome.wait)
        outcome.wait = REST_AFTER_BARE_429;
    parcel_decide(parcel, outcome);
    json_object_put(reply);
}

static void free_fcm(void *self)
{
    google_account_free(((struct fcm *)self)->account);
    free(self);
}

enum status fcm_open(const struct carrier_setup *setup, struct carrier **out)
{
    static const struct dialect dialect = { 1, false, write_post, read_answer, free_fcm };
    struct fcm *fcm = calloc(1, sizeof *fcm);
    if (!fcm)
        return status_fail(ST_NO_MEMORY, "out of memory");
    fcm->settings = setup->settings;
    const enum status st = google_account_open(setup->settings, &fcm->account);
    if (st == ST_OK)
        return wire_open(setup, &dialect, fcm, out);
    free(fcm);
    return st;
}
