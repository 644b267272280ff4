/* rate_limit.h - limits.rate for each client, and limits.key_rate for each of limits.keys.
 *
 * A machine's processes share exact counts in memory. Machines tell each other through Redis, but only about a client
 * that is using a good part of its allowance, and after the reply: an ordinary request costs no round trip. */
#ifndef TIDINGS_HTTP_RATE_LIMIT_H
#define TIDINGS_HTTP_RATE_LIMIT_H

#include "app/http/request.h"

/* Fails the request with a 429 if its sender is over the limit. */
enum status rate_limit_check(struct request *req);

/* Once the client has its reply. */
void rate_limit_report(struct request *req);

#endif
