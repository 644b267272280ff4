/* jwt.h - signed JSON Web Tokens: ES256 for Web Push, RS256 for Google. No I/O. */
#ifndef TIDINGS_NOTIFY_JWT_H
#define TIDINGS_NOTIFY_JWT_H

#include <openssl/evp.h>

#include "app/core/buf.h"
#include "app/core/push_key.h"

/* For EVP_PKEY_free(); NULL for want of memory. */
EVP_PKEY *jwt_vapid_key(const struct vapid_key *key);

/* Appends a token. The algorithm follows from the key, which is P-256 or RSA. `claims` is a JSON object. */
enum status jwt_add(struct buf *out, EVP_PKEY *key, struct span claims);

#endif
