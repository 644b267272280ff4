/* hubs.h - the poller's side of WebSub: which hub a source should use, and the requests that hubs are due. */
#ifndef TIDINGS_FETCH_HUBS_H
#define TIDINGS_FETCH_HUBS_H

#include "app/store/source_poll.h"
#include "jobs/fetch/fetcher.h"
#include "jobs/parse/feed.h"

/* Brings the source's subscription in line with what its feed now says. In a transaction, after source_hold(). */
enum status hubs_follow(struct db *db, struct arena *arena, const struct settings *settings,
                        const struct claimed_source *source, const struct feed *feed, bool *changed);

struct hub_request {
    int64_t subscription_id;
    struct fetch_request request;
};

struct hub_batch {
    struct hub_request *items;
    size_t count;
    int64_t wait_ms; /* until the turn of a hub that is due one more, or 0 */
};

/* Claims up to `most` requests, with their sites' turns. */
enum status hubs_claim(struct db *db, struct arena *arena, const struct settings *settings, size_t most,
                       struct hub_batch *out);

/* Notes a refusal. Otherwise it is the hub's verification, which the web program takes, that settles the matter. */
enum status hubs_conclude(struct db *db, struct arena *arena, const struct fetch_settings *settings,
                          int64_t subscription_id, const struct fetch_reply *reply);

#endif
