/* endpoint.h - where a Redis or memcached server is, as the settings give it. */
#ifndef TIDINGS_STORE_ENDPOINT_H
#define TIDINGS_STORE_ENDPOINT_H

#include "app/core/text.h"

struct endpoint {
    const char *host; /* or the path of a unix socket, when `port` is 0 */
    int port;
    const char *user;
    const char *password;
    int64_t database;
};

/* "host", "host:6379", "[::1]:6379", "/run/redis.sock", "redis://user:password@host:6379/2" or
 * "unix://:password@/run/redis.sock?db=2". ST_INVALID names `setting`, but does not quote what may hold a password. */
enum status endpoint_parse(struct arena *arena, const char *setting, const char *text, int usual_port,
                           struct endpoint *out);

#endif
