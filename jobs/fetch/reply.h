/* reply.h - what a fetch's reply amounts to, in an operator's words. No I/O. */
#ifndef TIDINGS_FETCH_REPLY_H
#define TIDINGS_FETCH_REPLY_H

#include "jobs/fetch/fetcher.h"
#include "jobs/parse/feed.h"

#define ACCEPT_FEED                                                                                             \
    "application/rss+xml, application/atom+xml, application/feed+json, application/xml;q=0.9, text/xml;q=0.9, " \
    "*/*;q=0.8"
#define ACCEPT_PAGE "text/html, application/xhtml+xml, */*;q=0.8"
#define ACCEPT_JSON "application/json, */*;q=0.8"

/* ST_OK for a 2xx; otherwise the cause says what went wrong. */
enum status reply_check(const struct fetch_reply *reply);

/* The seconds for which an error asks us to stay away, within our limit; 0 if it does not. */
int64_t reply_wait(const struct fetch_reply *reply);

/* The reply's body, ready to be parsed. */
struct feed_input reply_as_input(struct arena *arena, const struct fetch_settings *settings,
                                 const struct fetch_reply *reply, const char *timezone);

#endif
