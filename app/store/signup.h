/* signup.h - how people come to be subscribers by their own wish. Each change is one transaction. */
#ifndef TIDINGS_STORE_SIGNUP_H
#define TIDINGS_STORE_SIGNUP_H

#include "app/store/campaign.h"

struct signup {
    struct subscriber_address address;
    struct preferences preferences;
    const char *language; /* for FIELD_LANGUAGE; NULL leaves that as it is */
};

struct signup_letters {
    struct notice to_confirm;
    struct notice to_subscriber; /* who gets the link to their preferences instead */
};

/* Queues one of the letters to a mail address. Anyone may ask for anyone, so nothing changes for a subscriber, and an
 * inbox that does not answer is written to ever more rarely. The status tells none of this. */
enum status signup_ask(struct db *db, struct arena *arena, const struct settings *settings, const struct signup *signup,
                       const struct signup_letters *letters);

/* For one who is not active. ST_NOT_FOUND unless a letter to confirm is unanswered, and at most CONFIRM_DAYS old. */
enum status signup_is_awaited(struct db *db, struct arena *arena, int64_t id);
enum status signup_confirm(struct db *db, struct arena *arena, const struct subscriber *subscriber);

/* Makes a browser or an app active at once, and ends the subscription `replaced_id` unless that is 0 or the same.
 * ST_DENIED if the endpoint is known with other keys. */
enum status signup_register(struct db *db, struct arena *arena, const struct signup *signup, int64_t replaced_id,
                            int64_t *id);

/* Stores subscriber->preferences. */
enum status signup_choose(struct db *db, struct arena *arena, const struct subscriber *subscriber);

#endif
