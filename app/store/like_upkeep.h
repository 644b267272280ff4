/* like_upkeep.h - what the operator does to votes. Most of it reads whole tables, and none of it makes voters wait. */
#ifndef TIDINGS_STORE_LIKE_UPKEEP_H
#define TIDINGS_STORE_LIKE_UPKEEP_H

#include "app/store/db.h"

/* Lets the connection scan and plan afresh, as the rest of this file needs. */
enum status like_upkeep_begin(struct db *db);

struct like_order {
    bool erases;              /* all that is stored of the voter; otherwise it voids likes */
    struct fingerprint voter; /* unset for all */
    unix_time since, until;   /* TIME_NONE for no bound; `until` is not included */
};

/* Carries it out here, and leaves it for the other sites. *votes is how many it changed here. */
enum status like_order_give(struct db *db, struct arena *arena, const char *site, const struct like_order *order,
                            int64_t *votes);

/* How many likes it would take away, of those that this site knows of. */
enum status like_order_preview(struct db *db, struct arena *arena, const struct like_order *order, int64_t *likes);

struct like_voter {
    struct fingerprint id;
    int64_t likes;
};

/* Those with the most likes since a time, or TIME_NONE. */
enum status like_busiest_voters(struct db *db, struct arena *arena, unix_time since, int64_t limit,
                                const struct like_voter **out, size_t *count);

/* The two steps that derive everything from the votes again. The second says how many counts were wrong. */
enum status like_rebuild_standings(struct db *db);
enum status like_rebuild_counts(struct db *db, struct arena *arena, int64_t *mended);

struct like_totals {
    const char *site;
    int64_t likes, entities, partners;
};

enum status like_totals_load(struct db *db, struct arena *arena, struct like_totals *out);

#endif
