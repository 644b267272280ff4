/* push_key.h - the P-256 keys of Web Push: the site's own (RFC 8292), and a browser's (RFC 8291). No I/O. */
#ifndef TIDINGS_CORE_PUSH_KEY_H
#define TIDINGS_CORE_PUSH_KEY_H

#include "app/core/settings.h"

enum { PUSH_PRIVATE_SIZE = 32, PUSH_PUBLIC_SIZE = 65, PUSH_AUTH_SIZE = 16 };

struct vapid_key {
    uint8_t private_key[PUSH_PRIVATE_SIZE];
    uint8_t public_key[PUSH_PUBLIC_SIZE]; /* what a browser takes as applicationServerKey */
};

/* From push.private_key or, if that is not set, from the site's secret. ST_INVALID if the setting is no such key. */
enum status vapid_key_make(const struct push_settings *settings, struct span site_secret, struct vapid_key *out);

/* From a subscription's keys.p256dh and keys.auth, in Base64, to what is stored: the one, then the other.
 * ST_INVALID says which is wrong; a point that is not on the curve is. */
enum status push_keys_read(struct arena *arena, struct span p256dh, struct span auth, struct span *out);

#endif
