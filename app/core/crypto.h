/* crypto.h - fingerprints, signatures and random numbers. */
#ifndef TIDINGS_CORE_CRYPTO_H
#define TIDINGS_CORE_CRYPTO_H

#include "app/core/text.h"

/* The first half of a SHA-256: a stranger cannot make one text take another's place. All zero means absent. */
struct fingerprint {
    uint8_t bytes[16];
};

/* Of a sequence of parts; moving a boundary between parts changes the result. Fingerprints are stored, so this
 * must give the same answers for ever. */
struct fingerprint fingerprint_of(const struct span *parts, size_t count);

#define FINGERPRINT(...) \
    fingerprint_of((const struct span[]){ __VA_ARGS__ }, COUNT_OF(((const struct span[]){ __VA_ARGS__ })))

static inline bool fingerprint_equal(struct fingerprint a, struct fingerprint b)
{
    return memcmp(a.bytes, b.bytes, sizeof a.bytes) == 0;
}

static inline bool fingerprint_is_set(struct fingerprint fingerprint)
{
    return !fingerprint_equal(fingerprint, (struct fingerprint){ { 0 } });
}

struct digest {
    uint8_t bytes[32];
};

#define DIGEST_SPAN(digest) ((struct span){ (const char *)(digest).bytes, sizeof(digest).bytes })

struct digest digest_sha256(struct span bytes);

/* HMAC-SHA-256 of the parts, one after another. */
struct digest digest_hmac(struct span key, const struct span *parts, size_t count);

#define HMAC_OF(key, ...) \
    digest_hmac(key, (const struct span[]){ __VA_ARGS__ }, COUNT_OF(((const struct span[]){ __VA_ARGS__ })))

/* In a time that tells nothing of where they differ, nor of their lengths' being equal. */
bool secrets_equal(struct span a, struct span b);

/* Many times faster, and no defence against a chosen collision: for ETags, checksums and hash tables. */
uint64_t hash_quick(struct span bytes, uint64_t seed);

/* From the kernel. */
void random_fill(void *bytes, size_t len);

/* From `low` to `high`, both included. */
int64_t random_between(int64_t low, int64_t high);

#endif
