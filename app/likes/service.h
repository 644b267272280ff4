/* service.h - the Like service as a web program, and what each of its processes keeps.
 *
 * It reads the same kind of settings file as the news site, and then puts its own address, database, shared file and
 * log in place of the news site's. So the two have no connection, breaker or rate bucket in common. */
#ifndef TIDINGS_LIKES_SERVICE_H
#define TIDINGS_LIKES_SERVICE_H

#include "app/http/server.h"
#include "app/likes/graphql/schema.h"

extern const struct service like_service;

/* Set as the program starts, and never changed. */
struct like_setup {
    struct gql_schema schema;
    const char *own_origin;
    const char *news_origin;
    uint64_t cache_space; /* tells our keys from those of another installation that shares memcached */
};

const struct like_setup *like_setup(void);

#endif
