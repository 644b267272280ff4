/* negotiate.h - what a client's Accept, Accept-Encoding and If-None-Match headers ask for (RFC 9110).
 *
 * Each function takes the header's value, or NULL if it was not sent. */
#ifndef TIDINGS_HTTP_NEGOTIATE_H
#define TIDINGS_HTTP_NEGOTIATE_H

#include <stdbool.h>

bool negotiate_gzip(const char *accept_encoding);

/* Whether HTML is preferred to JSON, as when a person follows a link. */
bool negotiate_html(const char *accept);

/* Whether the client already holds `etag`, which is given with its quotes. The comparison is the weak one. */
bool negotiate_unchanged(const char *if_none_match, const char *etag);

#endif
