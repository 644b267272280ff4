/* negotiate.h - what a client's Accept and If-None-Match headers ask for (RFC 9110).
 *
 * Each function takes the header's value, or NULL if it was not sent. */
#ifndef TIDINGS_HTTP_NEGOTIATE_H
#define TIDINGS_HTTP_NEGOTIATE_H

#include "app/core/text.h"

bool negotiate_gzip(const char *accept_encoding);

/* Whether HTML is preferred to JSON, as when a person follows a link. */
bool negotiate_html(const char *accept);

/* The language tags that are wanted at all, the most wanted first. Reads at most `most`, and returns how many. */
size_t negotiate_languages(const char *accept_language, struct span *tags, size_t most);

/* Whether the client already holds `etag`, which is given with its quotes. The comparison is the weak one. */
bool negotiate_unchanged(const char *if_none_match, const char *etag);

#endif
