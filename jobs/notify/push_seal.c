#include "jobs/notify/push_seal.h"

#include <openssl/ec.h>
#include <openssl/evp.h>
#include <openssl/obj_mac.h>
#include <stdlib.h>

#include "app/core/crypto.h"

/* With its closing NUL, which the RFC wants too. */
#define LABEL(text) ((struct span){ text, sizeof(text) })
#define BYTES(array) ((struct span){ (const char *)(array), sizeof(array) })

enum { SHARED_SIZE = 32, TAG_SIZE = 16 };

/* Points and numbers, not EVP keys: making those for each message would cost as much as the arithmetic. */
struct push_sealer {
    EC_GROUP *curve;
    EC_POINT *theirs, *product;
    BIGNUM *scalar, *x;
    BN_CTX *scratch;
    EVP_CIPHER_CTX *cipher;
};

struct push_chance push_chance_draw(void)
{
    struct push_chance chance;
    do /* every number that does not start so is below the order of the curve */
        random_fill(&chance, sizeof chance);
    while (memcmp(chance.private_key, "\xFF\xFF\xFF\xFF", 4) == 0);
    return chance;
}

struct push_sealer *push_sealer_create(void)
{
    struct push_sealer *sealer = calloc(1, sizeof *sealer);
    if (!sealer)
        return NULL;
    EC_GROUP *curve = EC_GROUP_new_by_curve_name(NID_X9_62_prime256v1);
    if (curve)
        *sealer = (struct push_sealer){ curve,    EC_POINT_new(curve), EC_POINT_new(curve), BN_new(),
                                        BN_new(), BN_CTX_new(),        EVP_CIPHER_CTX_new() };
    if (!sealer->theirs || !sealer->product || !sealer->scalar || !sealer->x || !sealer->scratch || !sealer->cipher ||
        !EVP_EncryptInit_ex(sealer->cipher, EVP_aes_128_gcm(), NULL, NULL, NULL)) {
        push_sealer_free(sealer);
        return NULL;
    }
    BN_set_flags(sealer->scalar, BN_FLG_CONSTTIME);
    return sealer;
}

void push_sealer_free(struct push_sealer *sealer)
{
    if (!sealer)
        return;
    EVP_CIPHER_CTX_free(sealer->cipher);
    BN_CTX_free(sealer->scratch);
    BN_clear_free(sealer->x);
    BN_clear_free(sealer->scalar);
    EC_POINT_clear_free(sealer->product);
    EC_POINT_free(sealer->theirs);
    EC_GROUP_free(sealer->curve);
    free(sealer);
}

static bool agree(struct push_sealer *s, const struct push_chance *chance, uint8_t ours[PUSH_PUBLIC_SIZE],
                  uint8_t shared[SHARED_SIZE])
{
    return BN_bin2bn(chance->private_key, sizeof chance->private_key, s->scalar) &&
           EC_POINT_mul(s->curve, s->product, s->scalar, NULL, NULL, s->scratch) &&
           EC_POINT_point2oct(s->curve, s->product, POINT_CONVERSION_UNCOMPRESSED, ours, PUSH_PUBLIC_SIZE,
                              s->scratch) == PUSH_PUBLIC_SIZE &&
           EC_POINT_mul(s->curve, s->product, NULL, s->theirs, s->scalar, s->scratch) &&
           EC_POINT_get_affine_coordinates(s->curve, s->product, s->x, NULL, s->scratch) &&
           BN_bn2binpad(s->x, shared, SHARED_SIZE) == SHARED_SIZE;
}

static bool add_record(EVP_CIPHER_CTX *cipher, struct digest key, struct digest nonce, struct span plaintext,
                       struct buf *out)
{
    static const uint8_t last_record = 2;
    uint8_t *at = (uint8_t *)buf_reserve(out, plaintext.len + 1 + TAG_SIZE);
    int len = 0;
    if (!at || !EVP_EncryptInit_ex(cipher, NULL, NULL, key.bytes, nonce.bytes) ||
        !EVP_EncryptUpdate(cipher, at, &len, (const uint8_t *)plaintext.data, (int)plaintext.len) ||
        !EVP_EncryptUpdate(cipher, at + plaintext.len, &len, &last_record, 1) ||
        !EVP_EncryptFinal_ex(cipher, at + plaintext.len + 1, &len) ||
        !EVP_CIPHER_CTX_ctrl(cipher, EVP_CTRL_GCM_GET_TAG, TAG_SIZE, at + plaintext.len + 1))
        return false;
    out->len += plaintext.len + 1 + TAG_SIZE;
    return true;
}

enum status push_seal(struct push_sealer *sealer, const struct push_chance *chance, struct span keys,
                      struct span plaintext, struct buf *out)
{
    if (plaintext.len > PUSH_PLAINTEXT_MAX)
        return status_fail(ST_INVALID, "a push may have %d bytes", PUSH_PLAINTEXT_MAX);
    if (keys.len != PUSH_PUBLIC_SIZE + PUSH_AUTH_SIZE ||
        !EC_POINT_oct2point(sealer->curve, sealer->theirs, (const uint8_t *)keys.data, PUSH_PUBLIC_SIZE,
                            sealer->scratch))
        return status_fail(ST_INVALID, "the subscription's keys are not valid");
    uint8_t ours[PUSH_PUBLIC_SIZE];
    uint8_t shared[SHARED_SIZE];
    if (!agree(sealer, chance, ours, shared))
        return status_fail(ST_FAILED, "no key could be agreed");

    const struct span one = span_of("\x01");
    const struct digest combined = HMAC_OF(span_skip(keys, PUSH_PUBLIC_SIZE), BYTES(shared));
    const struct digest material =
        HMAC_OF(DIGEST_SPAN(combined), LABEL("WebPush: info"), { keys.data, PUSH_PUBLIC_SIZE }, BYTES(ours), one);
    const struct digest salted = HMAC_OF(BYTES(chance->salt), DIGEST_SPAN(material));

    static const uint8_t record_size_and_key_size[] = { 0, 0, 0x10, 0, PUSH_PUBLIC_SIZE };
    buf_add_span(out, BYTES(chance->salt));
    buf_add_span(out, BYTES(record_size_and_key_size));
    buf_add_span(out, BYTES(ours));
    if (!add_record(sealer->cipher, HMAC_OF(DIGEST_SPAN(salted), LABEL("Content-Encoding: aes128gcm"), one),
                    HMAC_OF(DIGEST_SPAN(salted), LABEL("Content-Encoding: nonce"), one), plaintext, out))
        return status_fail(ST_FAILED, "the message could not be encrypted");
    return ST_OK;
}
