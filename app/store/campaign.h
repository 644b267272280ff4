/* campaign.h - something to say, and to whom. A message to one person is a campaign too.
 *
 * Creating one commits one row, whatever its audience; `tidings send` does the rest. What is returned lives in the
 * caller's arena. */
#ifndef TIDINGS_STORE_CAMPAIGN_H
#define TIDINGS_STORE_CAMPAIGN_H

#include "app/core/notice.h"
#include "app/store/subscriber.h"

enum { PUSH_TEXT_MAX = 3000 }; /* bytes of title, body and link together, before filling */

/* All but the first and the digest are urgent: they overtake those two. */
enum campaign_kind {
    CAMPAIGN_ORDINARY,
    CAMPAIGN_ALERT,
    CAMPAIGN_DIGEST,
    CAMPAIGN_SINGLE,       /* to one active subscriber */
    CAMPAIGN_TEST,         /* to one who is active or pending, whatever their quiet hours and cap */
    CAMPAIGN_CONFIRMATION, /* as a test, and also to one who left or bounced. Its link is made by the sender: to
                              PATH_CONFIRM or, for one who is active already, to PATH_PREFERENCES */
};

enum delivery_rule { DELIVERY_DEFAULT, DELIVERY_AT_MOST_ONCE, DELIVERY_AT_LEAST_ONCE };

/* Those who chose one of the regions and one of the topics, and have all the fields. An empty list asks nothing. */
struct audience {
    struct text_list regions, topics; /* subscriber_read_regions(), subscriber_read_topics() */
    struct text_list fields;          /* field_parse() */
};

struct campaign_draft {
    enum campaign_kind kind;
    enum channel channel;
    enum delivery_rule delivery;
    struct notice notice; /* as written */
    struct audience audience;
    int64_t subscriber_id; /* for the kinds that go to one */
    int64_t story_id;
    unix_time send_at; /* 0 or TIME_NONE for now */
    int64_t lifetime;  /* seconds from then until what is unsent is dropped; 0 for ever */
    bool proposed;     /* it waits for CAMPAIGN_APPROVE */
    const char *idempotency_key;
};

/* "at-most-once" or "at-least-once". */
enum status delivery_rule_parse(struct span text, enum delivery_rule *out);
const char *delivery_rule_name(enum delivery_rule rule);
const char *campaign_kind_name(enum campaign_kind kind);
enum campaign_kind campaign_kind_named(const char *name); /* one that the database gave */

/* ST_INVALID says what is wrong with the draft, or why its channel is not set up. With a key that was used for the same
 * draft it gives that campaign, and sets *repeated; if for another, ST_CONFLICT. It may be part of a transaction. */
enum status campaign_create(struct db *db, struct arena *arena, const struct settings *settings,
                            const struct campaign_draft *draft, int64_t *id, bool *repeated);

/* Queues the draft's words, at once, to one address: a subscriber's of any kind, or any mailbox. A mailbox that is no
 * subscriber's does not become one. ST_DENIED if its owner has left or been erased. */
enum status campaign_send_test(struct db *db, struct arena *arena, const struct settings *settings,
                               const struct campaign_draft *draft, struct span address, int64_t *id);

struct campaign_preview {
    int64_t audience;
    bool estimated;         /* from a sample, as there are more than AUDIENCE_COUNTED subscribers */
    const char *address;    /* of the first of the audience; NULL if there is nobody */
    struct notice notice;   /* as that one would get it, or with the defaults */
    struct text_list blank; /* fields with no default that this one lacks: likely misspelt */
};

enum { AUDIENCE_COUNTED = 200000 };

/* Checks the draft as campaign_create() would, and stores nothing. */
enum status campaign_preview(struct db *db, struct arena *arena, const struct settings *settings,
                             const struct campaign_draft *draft, struct campaign_preview *out);

/* A bounce or failure that is reported later moves a message from sent to failed, and a delivery from unknown to sent.
 */
struct campaign_counts {
    int64_t sent, failed, unknown, skipped;
    int64_t delivered, opened, bounced, complained;
};

struct campaign {
    int64_t id;
    enum campaign_kind kind;
    enum channel channel;
    enum delivery_rule delivery; /* never the default */
    struct notice notice;
    struct audience audience;
    int64_t subscriber_id, story_id;
    unix_time created_at, send_at, expires_at;
    const char *state;      /* proposed, scheduled, sending, paused, cancelled, expired or done */
    const char *why_paused; /* if it paused itself */
    const char *problem;    /* the last that a sender met, in a provider's words */
    bool generating;        /* `total` may still grow */
    int64_t total, queued;  /* total = queued + sent + failed + unknown + skipped */
    struct campaign_counts counts;
};

enum status campaign_find(struct db *db, struct arena *arena, int64_t id, struct campaign *out);

/* Fills in only `audience` and `estimated`, as they would be if it started now. */
enum status campaign_count_audience(struct db *db, struct arena *arena, const struct campaign *campaign,
                                    struct campaign_preview *out);

/* Newest first, from below `before_id` if that is not 0. Only campaigns and alerts, unless `every_kind`. */
enum status campaign_list(struct db *db, struct arena *arena, int64_t before_id, size_t most, bool every_kind,
                          const struct campaign **out, size_t *count);

enum campaign_action {
    CAMPAIGN_APPROVE,
    CAMPAIGN_PAUSE,
    CAMPAIGN_RESUME,
    CAMPAIGN_CANCEL, /* what is queued becomes skipped */
    CAMPAIGN_REPLAY, /* its dead letters get their attempts again */
};

/* Doing the same twice is no failure. ST_CONFLICT says why its state does not allow it. */
enum status campaign_act(struct db *db, struct arena *arena, int64_t id, enum campaign_action action);

struct dead_letter {
    int64_t task_id, campaign_id;
    int64_t messages;
    unix_time died_at;
    const char *provider, *cause;
};

/* The batches that ran out of attempts, newest first: of one campaign or, with an id of 0, of all. */
enum status campaign_dead_letters(struct db *db, struct arena *arena, int64_t id, size_t most,
                                  const struct dead_letter **out, size_t *count);

#endif
