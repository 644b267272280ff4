/* add_source.h - adding a source from an address and an operator's options, and changing how one is read. */
#ifndef TIDINGS_FETCH_ADD_SOURCE_H
#define TIDINGS_FETCH_ADD_SOURCE_H

#include "app/store/source.h"
#include "jobs/fetch/probe.h"

/* In a wish for a source that exists, NULL leaves a field, the header or the time zone as it is, and "" clears it. */
struct source_order {
    struct source_wish wish;
    struct source_change settings;
    const char *publisher_name; /* or NULL */
    int64_t publisher_id;       /* or 0 */
    bool unchecked;             /* add it without fetching it */
};

struct added_source {
    struct source_ref ref;
    bool is_new;         /* or else the one that was there now has the options given */
    struct probed found; /* its `way` is NULL if nothing was fetched */
};

/* A failure to fetch or read the source names its address. Not in a transaction. */
enum status add_source(struct db *db, struct arena *arena, const struct settings *settings,
                       const struct source_order *order, struct added_source *out);

/* From "Name: value", or a value alone for Authorization, to a header line. A failure never quotes it. */
enum status secret_header_read(struct arena *arena, struct span text, const char **out);

/* Whether the wish has a kind, a header or any field. */
bool source_wish_is_set(const struct source_wish *wish);

/* `source`, or with NULL a new one, as the wish would have it. */
struct source_wish source_wish_apply(const struct source_wish *wish, const struct source *source);

/* Stores that. ST_INVALID if it could not be followed. In a transaction. */
enum status source_wish_grant(struct db *db, struct arena *arena, const struct source_wish *wish, int64_t source_id);

#endif
