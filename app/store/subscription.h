/* subscription.h - WebSub subscriptions: `tidings poll` asks the hubs, and the web program hears from them.
 *
 * One whose source is removed, stopped or names another hub becomes unwanted, and stays until the hub is told. */
#ifndef TIDINGS_STORE_SUBSCRIPTION_H
#define TIDINGS_STORE_SUBSCRIPTION_H

#include "app/store/db.h"

#define CALLBACK_PATH "/websub/" /* then the id, a slash and the token */

struct subscription {
    int64_t id;
    int64_t source_id; /* 0 if it is unwanted */
    const char *hub;
    const char *topic;
    const char *token;
    const char *secret;
};

/* Ends the source's subscription, and starts another unless `hub` is NULL. In a transaction. */
enum status subscription_replace(struct db *db, struct arena *arena, int64_t source_id, const char *hub,
                                 const char *topic);

struct due_subscription {
    int64_t id;
    const char *site; /* the hub's */
};

/* Up to `most` that are due for a request, no two of one site. */
enum status subscription_due(struct db *db, struct arena *arena, size_t most, const struct due_subscription **out,
                             size_t *count);

/* Notes that the request is being made. ST_NOT_FOUND if another poller has made it. */
enum status subscription_claim(struct db *db, struct arena *arena, int64_t id, struct subscription *out);
enum status subscription_fail(struct db *db, struct arena *arena, int64_t id, const char *result, int64_t wait);

/* These three give ST_NOT_FOUND if there is no such subscription, or it is not what we asked for. */
enum status subscription_find(struct db *db, struct arena *arena, int64_t id, struct subscription *out);
enum status subscription_verify(struct db *db, struct arena *arena, int64_t id, int64_t lease_seconds);
enum status subscription_remove(struct db *db, struct arena *arena, int64_t id);

enum status subscription_deny(struct db *db, struct arena *arena, int64_t id, const char *result);
enum status subscription_note_push(struct db *db, struct arena *arena, int64_t id);

#endif
