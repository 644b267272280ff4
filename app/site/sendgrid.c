#include "app/site/sendgrid.h"

#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/x509.h>

#include "app/core/encoding.h"
#include "app/site/admission.h"

static EVP_PKEY *read_key(struct arena *arena, struct span written)
{
    struct buf base64 = buf_in(arena);
    while (written.len) {
        const struct span piece = span_cut(&written, "- \t\r\n");
        if (!span_is(piece, "BEGIN") && !span_is(piece, "PUBLIC") && !span_is(piece, "KEY") && !span_is(piece, "END"))
            buf_add_span(&base64, piece);
    }
    struct buf der = buf_in(arena);
    if (!base64_read(&der, buf_span(&base64)))
        return NULL;
    const unsigned char *bytes = (const unsigned char *)buf_span(&der).data;
    return d2i_PUBKEY(NULL, &bytes, (long)der.len);
}

enum status sendgrid_check(struct arena *arena, const char *key, struct span timestamp, struct span body,
                           struct span signature)
{
    struct buf der = buf_in(arena);
    if (!key)
        return status_fail(ST_DENIED, "mail.sendgrid_key is not set");
    if (!timestamp.len || !signature.len || !base64_read(&der, signature))
        return status_fail(ST_DENIED, "the request is not signed; turn on SendGrid's signature verification");

    EVP_PKEY *public_key = read_key(arena, span_of(key));
    EVP_MD_CTX *context = public_key ? EVP_MD_CTX_new() : NULL;
    const bool is_ready = context && EVP_DigestVerifyInit(context, NULL, EVP_sha256(), NULL, public_key) == 1;
    const bool is_signed = is_ready && EVP_DigestVerifyUpdate(context, timestamp.data, timestamp.len) == 1 &&
                           EVP_DigestVerifyUpdate(context, body.data, body.len) == 1 &&
                           EVP_DigestVerifyFinal(context, (const unsigned char *)buf_span(&der).data, der.len) == 1;
    EVP_MD_CTX_free(context);
    EVP_PKEY_free(public_key);
    ERR_clear_error();
    if (!is_ready)
        return status_fail(ST_FAILED, "mail.sendgrid_key is not a verification key as SendGrid shows it");
    return is_signed ? ST_OK : status_fail(ST_DENIED, "the signature was not made with the key of mail.sendgrid_key");
}

bool sendgrid_status(struct json_object *event, enum delivery_status *out)
{
    static const struct {
        const char *name;
        enum delivery_status status;
    } events[] = {
        { "delivered", DELIVERY_DELIVERED }, { "open", DELIVERY_OPENED },    { "click", DELIVERY_OPENED },
        { "dropped", DELIVERY_FAILED },      { "bounce", DELIVERY_BOUNCED }, { "spamreport", DELIVERY_COMPLAINED },
    };
    for (size_t i = 0; i < COUNT_OF(events); i++) {
        if (!span_is(json_span_at(event, "event"), events[i].name))
            continue;
        *out = events[i].status;
        if (*out == DELIVERY_BOUNCED && span_is(json_span_at(event, "type"), "blocked"))
            *out = DELIVERY_FAILED; /* the server refused us, and the address may be good */
        if (*out == DELIVERY_OPENED && json_object_get_boolean(json_object_object_get(event, "sg_machine_open")))
            *out = DELIVERY_DELIVERED;
        return true;
    }
    return false;
}

bool sendgrid_is_leaving(struct json_object *event)
{
    const struct span name = json_span_at(event, "event");
    return span_is(name, "unsubscribe") || span_is(name, "group_unsubscribe");
}

struct span sendgrid_message_id(struct json_object *event)
{
    const struct span own = json_span_at(event, "tidings_id");
    struct span header = json_span_at(event, "smtp-id");
    header = span_skip(header, span_starts(header, "<"));
    return own.len ? own : span_cut(&header, "@");
}
