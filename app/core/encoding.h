/* encoding.h - bytes as hexadecimal and Base64 text. */
#ifndef TIDINGS_CORE_ENCODING_H
#define TIDINGS_CORE_ENCODING_H

#include "app/core/buf.h"

enum base64_style {
    BASE64_STANDARD, /* with "+", "/" and padding */
    BASE64_URL,      /* with "-", "_" and none */
};

void hex_add(struct buf *out, struct span bytes);
void base64_add(struct buf *out, struct span bytes, enum base64_style style);

/* Takes either style. False, perhaps after appending something, if `text` is not Base64. */
bool base64_read(struct buf *out, struct span text);

/* `size` random bytes, at most 64, as text that is safe in an address or a cookie. */
const char *random_token(struct arena *arena, size_t size);

#endif
