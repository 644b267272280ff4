/* source_poll.h - sharing the polling among any number of pollers.
 *
 * A poller lists what is due, and claims each source just before it fetches it. A claim is a lease, which ends early
 * when the poller's connection does, and it takes the site's turn, so the delay between requests holds across
 * pollers. One that has been overtaken finds its result refused, so an older feed never lands on a newer one. */
#ifndef TIDINGS_STORE_SOURCE_POLL_H
#define TIDINGS_STORE_SOURCE_POLL_H

#include "app/store/source.h"

struct poll_filter {
    const char *tier; /* or NULL; "low" includes the dormant */
    int64_t publisher_id;
    bool force; /* whether due or not. Retry-After still holds */
};

struct due_source {
    int64_t id;
    int64_t claim; /* as it stood: if another poller claims the source first, ours fails */
    const char *site;
    bool poll;  /* its own address is due */
    bool links; /* and, or only, some of its links */
};

struct due_list {
    const struct due_source *items; /* the most urgent first */
    size_t count;
    size_t held; /* left out, because their server asked us to wait */
};

enum status source_due(struct db *db, struct arena *arena, const struct poll_filter *filter, struct due_list *out);

/* Makes it due, unless it is failing. */
enum status source_poll_soon(struct db *db, struct arena *arena, int64_t id);

/* What one poll hands to the next. */
struct poll_memory {
    const char *etag;
    const char *last_modified;
    struct fingerprint body_key;
    unix_time fetched_at;
    const char *moving_to;
    bool guids_suspect;
    struct int_list history; /* times, newest first */
    enum tier tier;
    int64_t failures;
};

struct claimed_source {
    int64_t id;
    int64_t claim;
    const char *url;
    const char *site;
    const char *title;
    const char *timezone;
    const char *secret_header;
    struct recipe recipe;
    bool settled;
    bool tier_pinned;
    struct poll_memory memory;
    const char *hub, *topic; /* of its subscription, if it has one */
    unix_time pushed_until;
};

struct claim_answer {
    enum { CLAIM_WON, CLAIM_LATER, CLAIM_LOST } verdict;
    int64_t wait_ms; /* CLAIM_LATER: until the site's turn */
    struct claimed_source source;
};

struct claim_terms {
    int64_t lease_ms;
    int64_t host_delay_ms;
};

/* Fills in one answer for each of `wanted`. */
enum status source_claim(struct db *db, struct arena *arena, struct due_list wanted, struct claim_terms terms,
                         struct claim_answer *answers);

/* Locks a claimed source until the transaction ends. ST_NOT_FOUND if it was removed or claimed again. */
enum status source_hold(struct db *db, struct arena *arena, const struct claimed_source *source, int64_t *publisher_id);

struct poll_record {
    struct poll_memory memory;
    const char *result;
    int64_t next_poll_in; /* seconds, as are the next two */
    int64_t hold_for;     /* the source's Retry-After, or 0 */
    int64_t pause_for;    /* that of `answering_site`, or 0 */
    const char *answering_site;
    int64_t host_delay_ms;
    bool retire;
    struct source_address moved_to; /* its url is NULL unless the source moves */
    bool with_articles;             /* articles are stored in the same transaction */
};

/* Ends the claim. It does nothing if the claim was overtaken. */
enum status source_record_poll(struct db *db, struct arena *arena, const struct claimed_source *source,
                               const struct poll_record *record);

/* Ends a claim under which another address than the source's own was asked. Of the record it takes the history, tier
 * and guids_suspect, `hold_for`, and `next_poll_in` if the tier has changed. ST_NOT_FOUND if it was overtaken. */
enum status source_release(struct db *db, struct arena *arena, const struct claimed_source *source,
                           const struct poll_record *record, bool *has_links_due);

#endif
