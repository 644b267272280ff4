/* The least that one Web Push costs: a new P-256 key, and an agreement with a known one. Does that N times. */
#include <openssl/ec.h>
#include <openssl/evp.h>
#include <stdbool.h>
#include <stdlib.h>

static bool agree_once(EVP_PKEY_CTX *generator, EVP_PKEY *theirs)
{
    unsigned char shared[32];
    size_t size = sizeof shared;
    EVP_PKEY *ours = NULL;
    EVP_PKEY_CTX *context = EVP_PKEY_keygen(generator, &ours) == 1 ? EVP_PKEY_CTX_new(ours, NULL) : NULL;
    const bool agreed = context && EVP_PKEY_derive_init(context) == 1 &&
                        EVP_PKEY_derive_set_peer_ex(context, theirs, 0) == 1 &&
                        EVP_PKEY_derive(context, shared, &size) == 1;
    EVP_PKEY_CTX_free(context);
    EVP_PKEY_free(ours);
    return agreed;
}

int main(int argc, char **argv)
{
    EVP_PKEY *theirs = EVP_EC_gen("P-256");
    EVP_PKEY_CTX *generator = theirs ? EVP_PKEY_CTX_new(theirs, NULL) : NULL;
    bool works = argc == 2 && generator && EVP_PKEY_keygen_init(generator) == 1;
    for (long left = works ? strtol(argv[1], NULL, 10) : 0; works && left > 0; left--)
        works = agree_once(generator, theirs);
    EVP_PKEY_CTX_free(generator);
    EVP_PKEY_free(theirs);
    return works ? EXIT_SUCCESS : EXIT_FAILURE;
}
