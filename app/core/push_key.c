#include "app/core/push_key.h"

#include <openssl/ec.h>
#include <openssl/obj_mac.h>

#include "app/core/crypto.h"
#include "app/core/encoding.h"

static bool derive_public(struct vapid_key *key)
{
    EC_GROUP *curve = EC_GROUP_new_by_curve_name(NID_X9_62_prime256v1);
    EC_POINT *point = curve ? EC_POINT_new(curve) : NULL;
    BIGNUM *scalar = BN_bin2bn(key->private_key, sizeof key->private_key, NULL);
    const bool made = point && scalar && EC_POINT_mul(curve, point, scalar, NULL, NULL, NULL) &&
                      EC_POINT_point2oct(curve, point, POINT_CONVERSION_UNCOMPRESSED, key->public_key,
                                         sizeof key->public_key, NULL) == sizeof key->public_key;
    BN_clear_free(scalar);
    EC_POINT_free(point);
    EC_GROUP_free(curve);
    return made;
}

enum status vapid_key_make(const struct push_settings *settings, struct span site_secret, struct vapid_key *out)
{
    char storage[2 * PUSH_PRIVATE_SIZE];
    struct buf scalar = buf_over(storage, sizeof storage);
    if (!settings->private_key) {
        struct digest derived = HMAC_OF(site_secret, span_of("vapid"));
        derived.bytes[0] &= 0x7F; /* below the order of the curve */
        buf_add_span(&scalar, DIGEST_SPAN(derived));
    } else if (!base64_read(&scalar, span_of(settings->private_key)) || scalar.len != PUSH_PRIVATE_SIZE) {
        return status_fail(ST_INVALID, "push.private_key must be %d bytes in base64url", PUSH_PRIVATE_SIZE);
    }
    memcpy(out->private_key, storage, PUSH_PRIVATE_SIZE);
    return derive_public(out) ? ST_OK : status_fail(ST_INVALID, "push.private_key is not a P-256 key");
}

static bool is_on_curve(struct span bytes)
{
    EC_GROUP *curve = EC_GROUP_new_by_curve_name(NID_X9_62_prime256v1);
    EC_POINT *point = curve ? EC_POINT_new(curve) : NULL;
    const bool valid = point && bytes.len == PUSH_PUBLIC_SIZE && bytes.data[0] == POINT_CONVERSION_UNCOMPRESSED &&
                       EC_POINT_oct2point(curve, point, (const uint8_t *)bytes.data, bytes.len, NULL);
    EC_POINT_free(point);
    EC_GROUP_free(curve);
    return valid;
}

enum status push_keys_read(struct arena *arena, struct span p256dh, struct span auth, struct span *out)
{
    struct buf keys = buf_in(arena);
    if (!base64_read(&keys, p256dh) || !is_on_curve(buf_span(&keys)))
        return status_fail(ST_INVALID, "p256dh is not a P-256 public key of %d bytes in base64url", PUSH_PUBLIC_SIZE);
    if (!base64_read(&keys, auth) || keys.len != PUSH_PUBLIC_SIZE + PUSH_AUTH_SIZE)
        return status_fail(ST_INVALID, "auth is not %d bytes in base64url", PUSH_AUTH_SIZE);
    *out = buf_span(&keys);
    return ST_OK;
}
