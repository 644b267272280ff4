#include "app/core/password.h"

#include <openssl/evp.h>
#include <stdlib.h>
#include <utf8proc.h>

#include "app/core/crypto.h"
#include "app/core/encoding.h"
#include "app/core/typed.h"
#include "app/core/utf8.h"

#define USUAL_COST "scrypt$15$8$3$" /* 32 MiB, three times over */
#define MOST_MEMORY (256 * MIB)

enum { SALT_BYTES = 16, KEY_BYTES = 32 };

/* Appends the key to `settings`, which is a hash as far as its last "$". */
static enum status derive(struct arena *arena, const char *password, struct span settings, const char **out)
{
    struct span rest = settings;
    int64_t log_n = 0;
    int64_t r = 0;
    int64_t p = 0;
    if (!span_is(span_cut(&rest, "$"), "scrypt") || !span_to_int(span_cut(&rest, "$"), 1, 24, &log_n) ||
        !span_to_int(span_cut(&rest, "$"), 1, 32, &r) || !span_to_int(span_cut(&rest, "$"), 1, 16, &p))
        return status_fail(ST_FAILED, "a stored password is in no form that this release knows");
    const struct span salt = span_cut(&rest, "$");

    /* Keyboards differ in how they compose an accented letter. */
    char *composed = (char *)utf8proc_NFC((const utf8proc_uint8_t *)password);
    unsigned char key[KEY_BYTES];
    const bool derived =
        composed && EVP_PBE_scrypt(composed, strlen(composed), (const unsigned char *)salt.data, salt.len,
                                   UINT64_C(1) << log_n, (uint64_t)r, (uint64_t)p, MOST_MEMORY, key, sizeof key) == 1;
    free(composed);
    if (!derived)
        return status_fail(ST_FAILED, "scrypt failed; it needs 32 MiB of memory");
    struct buf hash = buf_in(arena);
    buf_add_span(&hash, settings);
    base64_add(&hash, (struct span){ (const char *)key, sizeof key }, BASE64_URL);
    *out = buf_text(&hash);
    return buf_status(&hash);
}

enum status password_hash(struct arena *arena, const char *password, const char **out)
{
    if (!utf8_is_valid(span_of(password)))
        return status_fail(ST_INVALID, "password must be UTF-8 text");
    const size_t length = span_characters(span_of(password));
    if (length < PASSWORD_MIN || length > PASSWORD_MAX)
        return status_fail(ST_INVALID, "password must have %d to %d characters", PASSWORD_MIN, PASSWORD_MAX);
    const char *salt = random_token(arena, SALT_BYTES);
    const char *settings = salt ? arena_printf(arena, USUAL_COST "%s$", salt) : NULL;
    return settings ? derive(arena, password, span_of(settings), out) : arena_status(arena);
}

enum status password_verify(struct arena *arena, const char *password, const char *hash)
{
    const char *stored = hash ? hash : USUAL_COST "nobody$";
    const char *last_mark = strrchr(stored, '$');
    const struct span settings = { stored, last_mark ? (size_t)(last_mark + 1 - stored) : 0 };
    const char *derived = NULL;
    const enum status st = derive(arena, password, settings, &derived);
    if (st == ST_OK && !secrets_equal(span_of(derived), span_of(stored)))
        return status_fail(ST_DENIED, "the name or the password is wrong");
    return st;
}

const char *password_invent(struct arena *arena)
{
    static const char symbols[] = "abcdefghijkmnpqrstuvwxyz23456789"; /* 32, with no l, o, 0 or 1 */
    char password[] = "xxxxx-xxxxx-xxxxx-xxxxx";
    for (char *c = password; *c; c++)
        if (*c == 'x')
            *c = symbols[random_between(0, 31)];
    return arena_strdup(arena, password);
}
