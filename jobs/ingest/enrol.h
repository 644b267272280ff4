/* enrol.h - putting a source under its outlet's publisher. Each function runs in the caller's transaction. */
#ifndef TIDINGS_INGEST_ENROL_H
#define TIDINGS_INGEST_ENROL_H

#include "app/store/source.h"

struct enrolment {
    const char *feed_url; /* normalized */
    const char *home_url; /* the site that it belongs to, if known */
    bool home_is_proven;  /* that site's own page led to the feed */
    const char *title;
    const char *publisher_name; /* where the operator gave one */
    int64_t publisher_id;       /* likewise */
    bool fetched;               /* the feed has been read, so it will tell no more */
    struct source_change settings;
    struct recipe recipe; /* for a webhook, `feed_url` is the publisher's site */
    const char *secret_header;
};

/* ST_CONFLICT, with what to do about it, if the operator has blocked the address's domain. */
enum status enrol_check_unblocked(struct db *db, struct arena *arena, const char *url);

/* Adds the source, paused if its domain is blocked. If it is there already, *added is false and nothing changes. */
enum status enrol_source(struct db *db, struct arena *arena, const struct enrolment *enrolment, struct source_ref *out,
                         bool *added);

/* For a source that was imported with only its address: moves it to the publisher that its first fetch reveals. */
enum status enrol_settle(struct db *db, struct arena *arena, struct source_ref source,
                         const struct enrolment *enrolment);

#endif
