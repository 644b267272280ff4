#include "app/core/ticket.h"

#include <endian.h>

#include "app/core/crypto.h"
#include "app/core/encoding.h"
#include "app/core/url.h"

enum { SIGNATURE_BYTES = 16 };

struct ticket ticket_make(struct span secret, enum ticket_kind kind, int64_t number)
{
    const uint64_t big_endian = htobe64((uint64_t)number);
    const struct span number_bytes = { (const char *)&big_endian, sizeof big_endian };
    const struct digest mac = HMAC_OF(secret, span_of("ticket:"), { &(char){ (char)kind }, 1 }, number_bytes);

    char bytes[SIGNATURE_BYTES + sizeof big_endian];
    memcpy(bytes, mac.bytes, SIGNATURE_BYTES);
    memcpy(bytes + SIGNATURE_BYTES, &big_endian, sizeof big_endian);
    struct ticket ticket = { { 0 } };
    struct buf text = buf_over(ticket.text, sizeof ticket.text);
    base64_add(&text, (struct span){ bytes, sizeof bytes }, BASE64_URL);
    return ticket;
}

bool ticket_read(struct span secret, enum ticket_kind kind, struct span text, int64_t *number)
{
    char bytes[TICKET_LENGTH];
    struct buf decoded = buf_over(bytes, sizeof bytes);
    uint64_t big_endian = 0;
    if (text.len != TICKET_LENGTH || !base64_read(&decoded, text) || decoded.len != SIGNATURE_BYTES + sizeof big_endian)
        return false;
    memcpy(&big_endian, bytes + SIGNATURE_BYTES, sizeof big_endian);
    *number = (int64_t)be64toh(big_endian);
    const struct ticket expected = ticket_make(secret, kind, *number);
    return secrets_equal(text, span_of(expected.text));
}

static void add_signature(struct buf *out, struct span secret, struct span message_id, struct span target)
{
    const struct digest mac = HMAC_OF(secret, span_of("follow:"), message_id, target);
    base64_add(out, (struct span){ (const char *)mac.bytes, SIGNATURE_BYTES }, BASE64_URL);
}

void ticket_add_follow_link(struct buf *out, const char *site_url, struct span secret, const char *message_id,
                            const char *target)
{
    buf_printf(out, "%s" PATH_FOLLOW "%s?to=", site_url, message_id);
    url_add_encoded(out, span_of(target));
    buf_add_text(out, "&sig=");
    add_signature(out, secret, span_of(message_id), span_of(target));
}

bool ticket_allows_target(struct span secret, struct span message_id, struct span target, struct span signature)
{
    char storage[TICKET_LENGTH];
    struct buf expected = buf_over(storage, sizeof storage);
    add_signature(&expected, secret, message_id, target);
    return message_id.len == TICKET_LENGTH && secrets_equal(signature, buf_span(&expected));
}
