/* like.h - votes and counts, in the Like service's own database. */
#ifndef TIDINGS_STORE_LIKE_H
#define TIDINGS_STORE_LIKE_H

#include "app/store/db.h"

struct like_entity {
    struct fingerprint id; /* the same for all spellings of the address, at every site */
    const char *url;       /* this spelling, cleaned */
    int64_t likes;
    bool liked;   /* by the voter who asks */
    bool counted; /* `likes` is known */
};

/* ST_INVALID unless it is an http or https address within URL_MAX. */
enum status like_entity_of(struct arena *arena, struct span url, struct like_entity *out);

/* The id of a partner's signed-in user. */
struct fingerprint like_voter_of(struct span partner, struct span subject);

/* In one round trip, counts those that are not `counted` yet and, unless `voter` is unset, finds that voter's votes.
 * An entity on which they have voted is counted afresh, so that the count agrees with the vote. No id may repeat. */
enum status like_read(struct db *db, struct arena *arena, struct fingerprint voter, struct like_entity *const *entities,
                      size_t count);

/* Stores entity->liked as the voter's vote, durably, and sets entity->likes. */
enum status like_cast(struct db *db, struct arena *arena, const char *site, struct fingerprint voter,
                      struct like_entity *entity);

struct like_top_query {
    const struct text_list *origins; /* a partner's, for the entities on their hosts; NULL for all */
    unix_time since;                 /* TIME_NONE to count every like */
    int64_t limit;
};

struct like_ranking {
    const struct like_entity *items; /* only `url` and `likes` are set */
    size_t count;
};

/* The most liked. It reads all of those hosts' entities, or all likes since that time. */
enum status like_top(struct db *db, struct arena *arena, const struct like_top_query *query, struct like_ranking *out);

#endif
