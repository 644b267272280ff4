/* source.h - publishers' feeds, APIs, pages and webhooks, as the operator sees and sets them. Polling itself is in
 * source_poll.h. */
#ifndef TIDINGS_STORE_SOURCE_H
#define TIDINGS_STORE_SOURCE_H

#include "app/core/recipe.h"
#include "app/store/db.h"

enum tier { TIER_HIGH, TIER_MEDIUM, TIER_LOW, TIER_DORMANT };

const char *tier_name(enum tier tier);
bool tier_parse(const char *name, enum tier *out);

/* How its links (source_link.h) have fared. */
struct link_counts {
    int64_t waiting, read, skipped, failed;
    const char *problem; /* a failure that is still news, or NULL */
};

/* Its WebSub subscription. `hub` is NULL if it has none. */
struct push_status {
    const char *hub;
    const char *result;
    unix_time live_until;
    unix_time pushed_at;
};

struct source {
    int64_t id;
    int64_t publisher_id;
    const char *url;
    const char *title;
    const char *region;
    const char *category;
    const char *timezone;
    struct recipe recipe;
    const char *secret_header; /* never to be shown */
    enum tier tier;
    bool tier_pinned;
    const char *state;      /* active, paused or retired */
    unix_time next_poll_at; /* TIME_NONE unless it is active, and polled */
    unix_time polled_at;
    unix_time succeeded_at;
    int64_t failures;
    const char *result; /* of the last poll, in words */
    struct link_counts links;
    struct push_status push;
};

struct source_list {
    const struct source *items;
    size_t count;
};

/* A source's address, with the two things derived from it. */
struct source_address {
    const char *url;
    struct fingerprint key; /* shared by its spellings */
    const char *site;       /* its registrable domain */
};

/* NULL leaves a setting as it is, and "" clears it. A tier pins it; "" lets it follow the publishing history. */
struct source_change {
    const char *region;
    const char *category;
    const char *timezone;
    const char *tier;
    const char *state; /* "active" also makes it due, and lifts any Retry-After */
};

struct source_ref {
    int64_t publisher_id;
    int64_t source_id; /* 0 for all of the publisher's */
};

/* ST_NOT_FOUND if no source has this address. */
enum status source_find(struct db *db, struct arena *arena, struct fingerprint key, struct source_ref *out);

struct new_source {
    int64_t publisher_id;
    struct source_address address;
    const char *title;
    bool settled;
    struct recipe recipe;
    const char *secret_header;
    struct source_change settings;
};

enum status source_add(struct db *db, struct arena *arena, const struct new_source *source, int64_t *id);

/* The sources of the publishers with ids from `first` to `last`, by publisher. */
enum status source_list(struct db *db, struct arena *arena, int64_t first, int64_t last, struct source_list *out);

/* ST_NOT_FOUND if there is no such source. */
enum status source_get(struct db *db, struct arena *arena, int64_t id, struct source *out);

/* Changes how it is read, and makes it due. `secret_header` may be NULL, for none. */
enum status source_set_recipe(struct db *db, struct arena *arena, int64_t id, const struct recipe *recipe,
                              const char *secret_header);

/* A new region or category moves the articles already gathered. Call these three in a transaction. */
enum status source_change(struct db *db, struct arena *arena, struct source_ref sources,
                          const struct source_change *change);

/* Gives the source, and the articles that it brought, to another publisher. `title` is used if it has none. */
enum status source_move(struct db *db, struct arena *arena, int64_t source_id, int64_t publisher_id, const char *title);

/* Its articles stay. */
enum status source_remove(struct db *db, struct arena *arena, int64_t source_id);

#endif
