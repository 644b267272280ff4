#include "app/core/crypto.h"

#include <endian.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/random.h>
#include <xxhash.h>

/* The EVP calls allocate, can fail, and first load a provider, which takes longer than a CGI request. */
#define OPENSSL_SUPPRESS_DEPRECATED
#include <openssl/sha.h>

struct fingerprint fingerprint_of(const struct span *parts, size_t count)
{
    SHA256_CTX context;
    SHA256_Init(&context);
    for (size_t i = 0; i < count; i++) {
        const uint64_t len = htobe64(parts[i].len);
        SHA256_Update(&context, &len, sizeof len);
        SHA256_Update(&context, parts[i].data, parts[i].len);
    }
    uint8_t digest[SHA256_DIGEST_LENGTH];
    SHA256_Final(digest, &context);

    struct fingerprint fingerprint;
    memcpy(fingerprint.bytes, digest, sizeof fingerprint.bytes);
    return fingerprint;
}

uint64_t hash_quick(struct span bytes, uint64_t seed)
{
    return XXH3_64bits_withSeed(bytes.data, bytes.len, seed);
}

void random_fill(void *bytes, size_t len)
{
    for (size_t filled = 0; filled < len;) {
        const ssize_t got = getrandom((char *)bytes + filled, len - filled, 0);
        if (got > 0)
            filled += (size_t)got;
        else if (errno != EINTR)
            abort(); /* only on a kernel older than 2014, and nothing is safe without it */
    }
}

int64_t random_between(int64_t low, int64_t high)
{
    uint64_t value = 0;
    random_fill(&value, sizeof value);
    return low + (int64_t)(value % (uint64_t)(high - low + 1));
}
