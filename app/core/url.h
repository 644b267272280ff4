/* url.h - web addresses: reading, resolving and cleaning them (RFC 3986, forgiving as browsers are).
 *
 * Functions that return an address give NULL unless it is http or https, has a host, and is within URL_MAX. */
#ifndef TIDINGS_CORE_URL_H
#define TIDINGS_CORE_URL_H

#include "app/core/buf.h"

enum { URL_MAX = 4096 };

/* Views into the parsed text. `data` is NULL for a part that is absent, which differs from an empty one. */
struct url {
    struct span scheme;
    struct span authority; /* userinfo@host:port */
    struct span userinfo;
    struct span host; /* an IPv6 address keeps its brackets */
    struct span port;
    struct span path;
    struct span query;
    struct span fragment;
};

/* Splits any reference, absolute or relative. It cannot fail. */
struct url url_split(struct span text);

bool url_is_web(const char *url);

/* `reference` made absolute and otherwise as written, less the white space that browsers drop. `base` may be NULL. */
const char *url_resolve(struct arena *arena, const char *base, struct span reference);

/* The same address in ASCII, fit for a request or a header: scheme and host in lower case, an international host in
 * Punycode, no default port, unsafe bytes percent-encoded. */
const char *url_normalize(struct arena *arena, const char *url);

/* Where readers go: normalized, with no user name, password or tracking parameters. */
const char *url_clean(struct arena *arena, const char *url);

/* What the spellings of one normalized address share: no scheme, "www.", closing slash or fragment, one form of
 * percent-encoding, and the parameters in order. For comparing only. */
const char *url_identity(struct arena *arena, const char *url);

/* The address with its password, if it has one, starred out: for logs and messages. */
const char *url_redact(struct arena *arena, const char *url);

/* Percent-encodes all but letters, digits and "-._~": one value of a query. */
void url_add_encoded(struct buf *out, struct span text);

/* In one form of percent-encoding: none for letters, digits and "-._~", and capital hex digits. */
void url_add_even(struct buf *out, struct span text);

/* Undoes percent-encoding; in a form, "+" is a space too. The result may hold any byte, NUL included. */
void url_add_decoded(struct buf *out, struct span text, bool form);

/* Whether it means the same escaped or not. */
static inline bool url_is_unreserved(char c)
{
    return ascii_is_alnum(c) || c == '-' || c == '.' || c == '_' || c == '~';
}

#endif
