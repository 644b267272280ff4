/* schema.h - the numbered migrations in sql/migrations/, and the Like service's in sql/likes/migrations/.
 *
 * A migration's number is the schema's version. Each is recorded with a checksum, so one that was edited after it
 * was applied is noticed. */
#ifndef TIDINGS_STORE_SCHEMA_H
#define TIDINGS_STORE_SCHEMA_H

#include "app/store/db.h"

struct schema_change {
    int from, to;
};

/* Applies what is missing, all or nothing. Several may run at once: one does the work. */
enum status schema_migrate(struct db *db, struct arena *arena, struct schema_change *out);

/* ST_FAILED, with what to do about it, unless the schema is the one that this release was built for. */
enum status schema_check(struct db *db, struct arena *arena);

/* The same, for the Like service's database. */
enum status schema_migrate_likes(struct db *db, struct arena *arena, struct schema_change *out);
enum status schema_check_likes(struct db *db, struct arena *arena);

#endif
