/* site_turn.h - what every job on every machine must know before it asks a site for something: its turn, its
 * robots.txt. */
#ifndef TIDINGS_STORE_SITE_TURN_H
#define TIDINGS_STORE_SITE_TURN_H

#include "app/store/db.h"

/* Takes the turn of a registrable domain and sets *wait_ms to 0, or else to the time until its turn. */
enum status site_take_turn(struct db *db, struct arena *arena, const char *site, int64_t host_delay_ms,
                           int64_t *wait_ms);

struct site_rest {
    const char *site;
    int64_t host_delay_ms;
    int64_t pause_for; /* seconds, or 0 */
    bool durable;      /* the transaction holds more that must be flushed to disk */
};

/* Counts the site's delay from now, when it has answered. */
enum status site_rest(struct db *db, struct arena *arena, struct site_rest rest);

struct stored_robots {
    const char *rules;
    const char *problem; /* why the file could not be read, or NULL */
    int64_t delay_ms;
    int64_t lifetime; /* seconds */
};

/* ST_NOT_FOUND if it was never read, or has expired. */
enum status site_find_robots(struct db *db, struct arena *arena, const char *origin, struct stored_robots *out);
enum status site_save_robots(struct db *db, struct arena *arena, const char *origin, const char *site,
                             const struct stored_robots *robots);

#endif
