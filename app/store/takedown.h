/* takedown.h - what is not to be shown: articles and domains that are kept out, and limits on the rest.
 *
 * Each change reaches the caches through the outbox, and the picture store through `tidings prune`. */
#ifndef TIDINGS_STORE_TAKEDOWN_H
#define TIDINGS_STORE_TAKEDOWN_H

#include "app/store/db.h"

struct takedown_target {
    int64_t id;           /* or else 0, and */
    const char *url;      /* cleaned */
    int64_t by_publisher; /* 0 for the operator */
};

/* Removes an article, stored or pruned, and leaves tombstones. *removed is its id, or 0 if there was none; an address
 * is kept out even so. In a transaction. */
enum status takedown_article(struct db *db, struct arena *arena, const struct takedown_target *target,
                             int64_t *removed);

/* A domain as a person types it: "Example.org", "https://www.example.org/", "medium.com/@name". It covers its
 * subdomains. ST_INVALID for an article's address, or for a suffix such as co.uk. */
enum status takedown_read_domain(struct arena *arena, const char *typed, const char **out);

/* Keeps the domain out from now on, and pauses the sources there. Its articles go by takedown_sweep(). */
enum status takedown_block(struct db *db, struct arena *arena, const char *domain, const char *reason, int64_t *paused);

/* One short step, newest articles first. ST_NOT_FOUND when every blocked domain's are gone. */
enum status takedown_sweep(struct db *db, struct arena *arena, int64_t *removed);

/* ST_NOT_FOUND if it is not blocked. */
enum status takedown_lift(struct db *db, struct arena *arena, const char *domain);

struct blocked_domain {
    const char *domain;
    const char *reason;
    unix_time created_at;
    int64_t removed;
    bool sweeping;
};

enum status takedown_list(struct db *db, struct arena *arena, const struct blocked_domain **out, size_t *count);

/* Which of `urls`, by index, are on a blocked domain. */
enum status takedown_find_blocked(struct db *db, struct arena *arena, struct text_list urls, struct int_list *out);

/* Each is "headlines", "short" or "full". */
struct text_limit {
    const char *own;
    const char *in_force; /* for a publisher, the stricter of its own and the site's */
};

/* For a publisher or, with an id of 0, the whole site. A NULL `wanted` changes nothing. */
enum status takedown_limit(struct db *db, struct arena *arena, int64_t publisher_id, const char *wanted,
                           struct text_limit *out);

#endif
