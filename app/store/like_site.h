/* like_site.h - the links by which sites share their votes: PostgreSQL's logical replication, each way on its own.
 *
 * A site publishes only the rows that bear its name. Every step here may be repeated. */
#ifndef TIDINGS_STORE_LIKE_SITE_H
#define TIDINGS_STORE_LIKE_SITE_H

#include "app/store/db.h"

/* Gives the database its site's name, and renames what it holds if it had another. A linked site refuses. */
enum status like_site_settle(struct db *db, struct arena *arena, const char *name);

struct like_site {
    const char *name;
    const char *identity; /* tells two connections to one database from two databases of one name */
    bool can_publish;     /* its wal_level is logical */
    bool log_is_capped;   /* it has a max_slot_wal_keep_size */
    bool is_superuser;    /* we are */

    /* With regard to the other site. */
    bool keeps_changes, subscribes, knows;
};

/* `other` may be NULL. */
enum status like_site_load(struct db *db, struct arena *arena, const char *other, struct like_site *out);

/* For the whole server. */
enum status like_site_cap_log(struct db *db);

/* At the publisher: keep changes for `subscriber` from now on, forgetting any kept before; or stop. */
enum status like_site_keep_for(struct db *db, struct arena *arena, const char *publisher, const char *subscriber);
enum status like_site_stop_keeping(struct db *db, struct arena *arena, const char *subscriber);

/* At the subscriber, as a superuser. A new subscription drops what we hold of the publisher's, and copies it anew. */
enum status like_site_subscribe(struct db *db, struct arena *arena, const char *publisher, const char *url);
enum status like_site_unsubscribe(struct db *db, struct arena *arena, const char *publisher);

/* After unsubscribing: its votes go on counting, as our own. */
enum status like_site_adopt(struct db *db, struct arena *arena, const char *publisher);

struct like_peer {
    const char *name;
    const char *receiving; /* from it: up, copying, down or none */
    const char *sending;   /* to it: up, down, lost or none */
    int64_t lag_bytes;     /* of our log, that it has not confirmed */
    int64_t kept_bytes;    /* of our log, kept on disk for it */
    double lag_seconds;    /* since the first look at which we had what it still lacks */
    int64_t tables, tables_copied;
    int64_t failed_copies; /* of a table, ever; PostgreSQL tries again without end */
};

struct like_peers {
    const struct like_peer *items;
    size_t count;
};

enum status like_peers_load(struct db *db, struct arena *arena, struct like_peers *out);

#endif
