#include "app/core/crypto.h"

#include <endian.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/random.h>
#include <xxhash.h>

/* The EVP calls allocate, can fail, and first load a provider, which takes longer than a CGI request. */
#define OPENSSL_SUPPRESS_DEPRECATED
#include <openssl/crypto.h>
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

static struct digest digest_after(struct span first, const struct span *parts, size_t count)
{
    SHA256_CTX context;
    SHA256_Init(&context);
    SHA256_Update(&context, first.data, first.len);
    for (size_t i = 0; i < count; i++)
        SHA256_Update(&context, parts[i].data, parts[i].len);
    struct digest digest;
    SHA256_Final(digest.bytes, &context);
    return digest;
}

struct digest digest_sha256(struct span bytes)
{
    return digest_after(bytes, NULL, 0);
}

/* RFC 2104. OpenSSL's own goes through EVP. */
struct digest digest_hmac(struct span key, const struct span *parts, size_t count)
{
    const struct digest short_key = key.len > SHA256_CBLOCK ? digest_sha256(key) : (struct digest){ { 0 } };
    if (key.len > SHA256_CBLOCK)
        key = DIGEST_SPAN(short_key);
    char inner[SHA256_CBLOCK];
    char outer[SHA256_CBLOCK];
    for (size_t i = 0; i < SHA256_CBLOCK; i++) {
        const int byte = i < key.len ? key.data[i] : 0;
        inner[i] = (char)(byte ^ 0x36);
        outer[i] = (char)(byte ^ 0x5C);
    }
    const struct digest first = digest_after((struct span){ inner, sizeof inner }, parts, count);
    return digest_after((struct span){ outer, sizeof outer }, &DIGEST_SPAN(first), 1);
}

bool secrets_equal(struct span a, struct span b)
{
    const struct digest first = digest_sha256(a);
    const struct digest second = digest_sha256(b);
    return CRYPTO_memcmp(first.bytes, second.bytes, sizeof first.bytes) == 0;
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
