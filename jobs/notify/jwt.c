#include "jobs/notify/jwt.h"

#include <openssl/core_names.h>
#include <openssl/ec.h>
#include <openssl/param_build.h>

#include "app/core/encoding.h"

enum { LARGEST_SIGNATURE = 1024, COORDINATE_SIZE = 32 };

EVP_PKEY *jwt_vapid_key(const struct vapid_key *key)
{
    BIGNUM *scalar = BN_bin2bn(key->private_key, sizeof key->private_key, NULL);
    OSSL_PARAM_BLD *builder = OSSL_PARAM_BLD_new();
    const bool listed =
        scalar && builder && OSSL_PARAM_BLD_push_utf8_string(builder, OSSL_PKEY_PARAM_GROUP_NAME, "P-256", 0) &&
        OSSL_PARAM_BLD_push_BN(builder, OSSL_PKEY_PARAM_PRIV_KEY, scalar) &&
        OSSL_PARAM_BLD_push_octet_string(builder, OSSL_PKEY_PARAM_PUB_KEY, key->public_key, sizeof key->public_key);
    OSSL_PARAM *params = listed ? OSSL_PARAM_BLD_to_param(builder) : NULL;
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_name(NULL, "EC", NULL);
    EVP_PKEY *made = NULL;
    if (params && context && EVP_PKEY_fromdata_init(context) == 1)
        EVP_PKEY_fromdata(context, &made, EVP_PKEY_KEYPAIR, params);
    EVP_PKEY_CTX_free(context);
    OSSL_PARAM_free(params);
    OSSL_PARAM_BLD_free(builder);
    BN_clear_free(scalar);
    return made;
}

/* OpenSSL writes DER, and a token has the two numbers side by side. */
static bool unwrap_ecdsa(uint8_t *signature, size_t *len)
{
    const uint8_t *der = signature;
    ECDSA_SIG *pair = d2i_ECDSA_SIG(NULL, &der, (long)*len);
    const bool done = pair && BN_bn2binpad(ECDSA_SIG_get0_r(pair), signature, COORDINATE_SIZE) > 0 &&
                      BN_bn2binpad(ECDSA_SIG_get0_s(pair), signature + COORDINATE_SIZE, COORDINATE_SIZE) > 0;
    ECDSA_SIG_free(pair);
    *len = 2 * (size_t)COORDINATE_SIZE;
    return done;
}

enum status jwt_add(struct buf *out, EVP_PKEY *key, struct span claims)
{
    const bool is_rsa = EVP_PKEY_is_a(key, "RSA");
    const size_t start = out->len;
    base64_add(out, span_of(is_rsa ? "{\"typ\":\"JWT\",\"alg\":\"RS256\"}" : "{\"typ\":\"JWT\",\"alg\":\"ES256\"}"),
               BASE64_URL);
    buf_add_char(out, '.');
    base64_add(out, claims, BASE64_URL);

    const struct span text = span_skip(buf_span(out), start);
    uint8_t signature[LARGEST_SIGNATURE];
    size_t len = sizeof signature;
    EVP_MD_CTX *context = EVP_MD_CTX_new();
    const bool is_signed = context && EVP_DigestSignInit(context, NULL, EVP_sha256(), NULL, key) == 1 &&
                           EVP_DigestSign(context, signature, &len, (const uint8_t *)text.data, text.len) == 1 &&
                           (is_rsa || unwrap_ecdsa(signature, &len));
    EVP_MD_CTX_free(context);
    if (!is_signed)
        return status_fail(ST_FAILED, "a token could not be signed");
    buf_add_char(out, '.');
    base64_add(out, (struct span){ (const char *)signature, len }, BASE64_URL);
    return buf_status(out);
}
