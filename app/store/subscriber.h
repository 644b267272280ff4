/* subscriber.h - the addresses that notifications go to, and what their owners chose.
 *
 * What is returned lives in the caller's arena. */
#ifndef TIDINGS_STORE_SUBSCRIBER_H
#define TIDINGS_STORE_SUBSCRIBER_H

#include "app/core/channel.h"
#include "app/store/db.h"

enum { HOUR_NONE = -1, DAILY_CAP_MAX = 100, CHOICES_MAX = 64, CONFIRM_DAYS = 7 };

struct preferences {
    struct text_list regions; /* codes as region_parse() gives them; never "all" */
    struct text_list topics;  /* as category_parse() gives them */
    const char *timezone;     /* one that subscriber_check_timezone() takes */
    bool alerts;
    bool tracked;
    int64_t quiet_from, quiet_to; /* local hours, 0 to 23, or both HOUR_NONE */
    int64_t daily_cap;            /* 0 for none */
    int64_t digest_hour;          /* or HOUR_NONE */
};

#define PREFERENCES_DEFAULT                         \
    ((struct preferences){ .timezone = "UTC",       \
                           .alerts = true,          \
                           .tracked = true,         \
                           .quiet_from = HOUR_NONE, \
                           .quiet_to = HOUR_NONE,   \
                           .digest_hour = HOUR_NONE })

/* Checked and in its stored form, by one of the three functions below. */
struct subscriber_address {
    enum channel kind; /* never the gateway */
    const char *text;
    const char *service;    /* the push service; otherwise "" */
    struct span push_keys;  /* `data` is NULL but for Web Push */
    struct fingerprint key; /* the same for every spelling of one mail address */
};

/* ST_INVALID says what is wrong. An endpoint must be https, or http on a host that needs no DNS, for tests. */
enum status subscriber_mail_address(struct arena *arena, struct span email, struct subscriber_address *out);
enum status subscriber_push_address(struct arena *arena, struct span endpoint, struct span p256dh, struct span auth,
                                    struct subscriber_address *out);
enum status subscriber_fcm_address(struct arena *arena, struct span token, struct subscriber_address *out);

/* The key of a mail address, an endpoint or a token, whichever it looks like. */
struct fingerprint subscriber_key(struct arena *arena, struct span address);

/* Each reads a list separated by commas, semicolons or bars. ST_INVALID names the one that is wrong. */
enum status subscriber_read_regions(struct arena *arena, struct span written, struct text_list *out);
enum status subscriber_read_topics(struct arena *arena, const struct settings *settings, struct span written,
                                   struct text_list *out);

/* ST_INVALID unless it is a name such as Europe/Prague, or UTC. */
enum status subscriber_check_timezone(struct db *db, struct arena *arena, const char *timezone);

struct subscriber {
    int64_t id;
    struct subscriber_address address;
    const char *state;       /* pending, active, left, bounced, complained or gone */
    struct text_list fields; /* as field_make() gives them */
    struct preferences preferences;
    unix_time agreed_at;
    const char *agreed_via;
    unix_time ended_at;
};

/* By id or, if that is 0, by key. ST_NOT_FOUND if there is none. */
enum status subscriber_find(struct db *db, struct arena *arena, int64_t id, struct fingerprint key,
                            struct subscriber *out);

/* Up to `most` of one kind and in any state, in the order of their ids. */
enum status subscriber_page(struct db *db, struct arena *arena, enum channel kind, int64_t after_id, size_t most,
                            const struct subscriber **out, size_t *count);

/* Ends the subscription at once, also for a campaign under way, and voids any confirmation link. It is no failure if
 * it has already ended, or there is no such subscriber. */
enum status subscriber_leave(struct db *db, struct arena *arena, int64_t id);

enum ending { ENDING_BOUNCED, ENDING_COMPLAINED, ENDING_GONE };

/* For what a provider says of addresses. A complaint outranks the rest, in whichever order they come. */
enum status subscriber_retire(struct db *db, struct arena *arena, struct int_list ids, enum ending why);

/* Removes the subscriber and the messages written to them alone, and keeps the key so that no import brings them back.
 * The key is kept though nobody has it, and *found is then false. */
enum status subscriber_erase(struct db *db, struct arena *arena, struct fingerprint key, bool *found);

#endif
