/* schema.h - the numbered migrations in sql/migrations/, and the Like service's in sql/likes/migrations/.
 *
 * A migration's number is the schema's version. Each is recorded with a checksum, so one that was edited after it
 * was applied is noticed. In a database that holds the news site, the likes go in the namespace tidings_likes. */
#ifndef TIDINGS_STORE_SCHEMA_H
#define TIDINGS_STORE_SCHEMA_H

#include "app/store/db.h"

struct schema {
    const char *name;    /* "news" or "likes" */
    const char *setting; /* that names its database */
    const char *command; /* that applies its migrations */
    const struct embedded *migrations;
    int count;
    int session_lock; /* the kind that session_version.sql takes */
};

extern const struct schema schema_news, schema_likes;

struct schema_change {
    int from, to;
};

/* Applies what is missing, all or nothing. Several may run at once: one does the work. Programs of an older release
 * then lose their connections, and are refused new ones. */
enum status schema_migrate(struct db *db, struct arena *arena, struct schema_change *out);

/* ST_FAILED, with what to do about it, unless the schema is the one that this release was built for. */
enum status schema_check(struct db *db, struct arena *arena);

/* The same, for the Like service's database. */
enum status schema_migrate_likes(struct db *db, struct arena *arena, struct schema_change *out);
enum status schema_check_likes(struct db *db, struct arena *arena);

/* The steps of those, for backups. */

/* 0 if nothing is applied. ST_FAILED if what is applied is not a beginning of ours. */
enum status schema_version(const struct schema *schema, struct db *db, struct arena *arena, int *out);

/* Of the first `version` migrations together. */
struct fingerprint schema_checksum(const struct schema *schema, int version);

/* In a transaction. The lock comes first, and gives the version. */
enum status schema_lock(const struct schema *schema, struct db *db, struct arena *arena, int *version);
enum status schema_apply(const struct schema *schema, struct db *db, struct arena *arena, struct schema_change change);

/* Disconnects the other programs that know no version past `newest`, as far as our role may. */
enum status schema_end_sessions(const struct schema *schema, struct db *db, struct arena *arena, int newest);

#endif
