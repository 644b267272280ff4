/* push_seal.h - encrypting a message for one browser (RFC 8291). No I/O. One thread at a time may use a sealer. */
#ifndef TIDINGS_NOTIFY_PUSH_SEAL_H
#define TIDINGS_NOTIFY_PUSH_SEAL_H

#include "app/core/push_key.h"

enum { PUSH_PLAINTEXT_MAX = 3993, PUSH_SALT_SIZE = 16 };

/* What must be new and unguessable for each message. */
struct push_chance {
    uint8_t private_key[PUSH_PRIVATE_SIZE];
    uint8_t salt[PUSH_SALT_SIZE];
};

struct push_chance push_chance_draw(void);

struct push_sealer;

/* NULL for want of memory. */
struct push_sealer *push_sealer_create(void);
void push_sealer_free(struct push_sealer *sealer);

/* Appends the request's body. `keys` are as push_keys_read() gives them. ST_INVALID if they, or the size, are wrong. */
enum status push_seal(struct push_sealer *sealer, const struct push_chance *chance, struct span keys,
                      struct span plaintext, struct buf *out);

#endif
