/* signature.h - Standard Webhooks: secrets, and the signatures made with them. No I/O. */
#ifndef TIDINGS_CORE_SIGNATURE_H
#define TIDINGS_CORE_SIGNATURE_H

#include "app/core/clock.h"

enum { SIGNATURE_WINDOW = 300 }; /* seconds, either way */

struct signed_message {
    struct span id;
    struct span timestamp;
    struct span body;
};

/* "whsec_..." */
const char *signature_new_secret(struct arena *arena);

/* Appends "v1,...", the value of webhook-signature. A secret in another form than whsec_ is itself the key. */
void signature_add(struct buf *out, const char *secret, const struct signed_message *message);

/* `header` may hold several signatures, and one that any of `secrets` made will do. ST_DENIED says what is wrong. */
enum status signature_check(struct text_list secrets, const struct signed_message *message, struct span header,
                            unix_time now);

#endif
