/* Web Push: RFC 8030's request, signed as RFC 8292 says. */
#include <inttypes.h>
#include <stdlib.h>

#include "app/core/encoding.h"
#include "app/core/json.h"
#include "jobs/fetch/origin.h"
#include "jobs/notify/jwt.h"
#include "jobs/notify/push_seal.h"
#include "jobs/notify/wire.h"

#define TOKEN_LIFETIME (12 * HOUR)

enum { ORIGINS_KEPT = 64 };

/* Less than the standard allows: Firefox on Android gets its pushes in base64, inside a message of 4,096 bytes. */
enum { ROOM_FOR_THE_NOTICE = 2800 };

/* One token serves every endpoint of an origin, and Apple objects to a new one more often than hourly. */
struct authorization {
    struct fingerprint origin;
    unix_time renew_at;
    char header[1536];
};

struct webpush {
    const char *contact;
    struct vapid_key vapid;
    EVP_PKEY *key;
    struct push_sealer *sealer;
    struct authorization kept[ORIGINS_KEPT];
};

static enum status sign_for(struct webpush *push, struct arena *arena, const char *origin, struct authorization *out)
{
    struct buf claims = buf_in(arena);
    buf_add_text(&claims, "{\"aud\":");
    json_add_string(&claims, origin);
    buf_printf(&claims, ",\"exp\":%" PRId64 ",\"sub\":", clock_now() + TOKEN_LIFETIME);
    /* Apple refuses a bare mail address. */
    const bool is_bare = strchr(push->contact, '@') && !strchr(push->contact, ':');
    json_add_string(&claims, is_bare ? arena_printf(arena, "mailto:%s", push->contact) : push->contact);
    buf_add_char(&claims, '}');

    out->renew_at = 0;
    struct buf header = buf_over(out->header, sizeof out->header);
    buf_add_text(&header, "Authorization: vapid t=");
    const enum status st = arena->failed ? arena_status(arena) : jwt_add(&header, push->key, buf_span(&claims));
    buf_add_text(&header, ", k=");
    base64_add(&header, (struct span){ (const char *)push->vapid.public_key, PUSH_PUBLIC_SIZE }, BASE64_URL);
    if (st == ST_OK && buf_text(&header))
        out->renew_at = clock_now() + TOKEN_LIFETIME / 2;
    return st == ST_OK ? buf_status(&header) : st;
}

static enum status authorize(struct webpush *push, struct arena *arena, const char *endpoint, const char **header)
{
    const char *origin = origin_of(arena, endpoint);
    const struct fingerprint key = FINGERPRINT(span_of(origin));
    struct authorization *chosen = push->kept;
    for (struct authorization *kept = push->kept; kept < push->kept + ORIGINS_KEPT; kept++) {
        if (fingerprint_equal(kept->origin, key)) {
            chosen = kept;
            break;
        }
        if (kept->renew_at < chosen->renew_at)
            chosen = kept;
    }
    const bool is_good = fingerprint_equal(chosen->origin, key) && clock_now() < chosen->renew_at;
    chosen->origin = key;
    *header = chosen->header;
    return is_good ? ST_OK : sign_for(push, arena, origin, chosen);
}

static struct span payload_of(struct arena *arena, const struct letter *letter)
{
    const struct notice notice = notice_within(arena, letter->notice, ROOM_FOR_THE_NOTICE);
    struct buf payload = buf_in(arena);
    buf_printf(&payload, "{\"id\":\"%s\",\"title\":", letter->id.text);
    json_add_string(&payload, notice.title);
    buf_add_text(&payload, ",\"body\":");
    json_add_string(&payload, notice.body);
    buf_add_text(&payload, ",\"url\":");
    json_add_string(&payload, notice.url);
    buf_add_text(&payload, letter->tracked ? ",\"track\":true}" : ",\"track\":false}");
    return buf_span(&payload);
}

static enum status write_post(void *self, struct arena *arena, const struct parcel *parcel, struct post *post)
{
    struct webpush *push = self;
    const struct letter *letter = parcel->letters;
    const struct batch *batch = parcel->stretch->batch;
    post->url = letter->to->address;
    post->headers[0] = "Content-Type: application/octet-stream";
    post->headers[1] = "Content-Encoding: aes128gcm";
    post->headers[2] = arena_printf(arena, "TTL: %" PRId64, batch_time_to_live(batch));
    post->headers[3] = batch_is_urgent(batch) ? "Urgency: high" : "Urgency: normal";
    post->headers[4] = arena_printf(arena, "Topic: %s", letter->id.text); /* a repeat replaces one that still waits */
    const struct push_chance chance = push_chance_draw();
    const enum status st =
        push_seal(push->sealer, &chance, letter->to->push_keys, payload_of(arena, letter), &post->body);
    return st == ST_OK ? authorize(push, arena, post->url, &post->headers[5]) : st;
}

static void read_answer(void *unused, const struct parcel *parcel, const struct answer *answer)
{
    (void)unused;
    struct outcome outcome = answer_outcome(answer, NULL);
    if (answer->code == 404 || answer->code == 410)
        outcome.verdict = VERDICT_NO_SUCH_ADDRESS;
    else if (answer->code == 406) /* how Microsoft's service, behind Edge, says 429 */
        outcome.verdict = VERDICT_THROTTLED;
    else if (answer->code == 401 || answer->code == 403)
        outcome = outcome_of(VERDICT_REFUSED,
                             "HTTP %d: the subscription is for another key, or push.contact is refused", answer->code);
    parcel_decide(parcel, outcome);
}

static void free_webpush(void *self)
{
    struct webpush *push = self;
    EVP_PKEY_free(push->key);
    push_sealer_free(push->sealer);
    free(push);
}

enum status webpush_open(const struct carrier_setup *setup, struct carrier **out)
{
    static const struct dialect dialect = { 1, true, write_post, read_answer, free_webpush };
    const struct settings *settings = setup->settings;
    struct webpush *push = calloc(1, sizeof *push);
    if (!push)
        return status_fail(ST_NO_MEMORY, "out of memory");
    push->contact = settings->push.contact ? settings->push.contact : settings->site.url;
    enum status st = vapid_key_make(&settings->push, setup->secret, &push->vapid);
    if (st == ST_OK) {
        push->key = jwt_vapid_key(&push->vapid);
        push->sealer = push_sealer_create();
        st = push->key && push->sealer ? ST_OK : status_fail(ST_NO_MEMORY, "out of memory");
    }
    if (st == ST_OK)
        return wire_open(setup, &dialect, push, out);
    free_webpush(push);
    return st;
}
