#include "app/core/signature.h"

#include <inttypes.h>

#include "app/core/crypto.h"
#include "app/core/encoding.h"

#define SECRET_PREFIX "whsec_"

enum { KEY_SIZE = 32, LARGEST_KEY = 64, MOST_SIGNATURES = 8 };

const char *signature_new_secret(struct arena *arena)
{
    char key[KEY_SIZE];
    random_fill(key, sizeof key);
    struct buf secret = buf_in(arena);
    buf_add_text(&secret, SECRET_PREFIX);
    base64_add(&secret, (struct span){ key, sizeof key }, BASE64_STANDARD);
    return buf_text(&secret);
}

void signature_add(struct buf *out, const char *secret, const struct signed_message *message)
{
    char storage[LARGEST_KEY + 1];
    struct buf decoded = buf_over(storage, sizeof storage);
    struct span key = span_of(secret);
    if (span_starts(key, SECRET_PREFIX) && base64_read(&decoded, span_skip(key, strlen(SECRET_PREFIX))))
        key = buf_span(&decoded);
    const struct digest mac = HMAC_OF(key, message->id, span_of("."), message->timestamp, span_of("."), message->body);
    buf_add_text(out, "v1,");
    base64_add(out, DIGEST_SPAN(mac), BASE64_STANDARD);
}

static bool is_signed_with(const char *secret, const struct signed_message *message, struct span header)
{
    char storage[64];
    struct buf expected = buf_over(storage, sizeof storage);
    signature_add(&expected, secret, message);
    bool found = false;
    for (int i = 0; header.len && i < MOST_SIGNATURES; i++)
        found |= secrets_equal(span_cut(&header, " "), buf_span(&expected));
    return found;
}

enum status signature_check(struct text_list secrets, const struct signed_message *message, struct span header,
                            unix_time now)
{
    int64_t sent_at = 0;
    if (!message->id.len)
        return status_fail(ST_DENIED, "a signed request needs the header webhook-id");
    if (!span_to_int(message->timestamp, 0, INT64_MAX, &sent_at))
        return status_fail(ST_DENIED, "the header webhook-timestamp must be seconds since 1970");
    if (sent_at < now - SIGNATURE_WINDOW || sent_at > now + SIGNATURE_WINDOW)
        return status_fail(ST_DENIED, "webhook-timestamp is more than %d seconds from our time, which is %" PRId64,
                           SIGNATURE_WINDOW, now);
    bool found = false;
    for (size_t i = 0; i < secrets.count; i++)
        found |= is_signed_with(secrets.items[i], message, header);
    return found ? ST_OK : status_fail(ST_DENIED, "webhook-signature does not match the secret and this body");
}
