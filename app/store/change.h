/* change.h - the record of who changed what. Write to it in the transaction that makes the change. */
#ifndef TIDINGS_STORE_CHANGE_H
#define TIDINGS_STORE_CHANGE_H

#include "app/store/db.h"

#define ACTOR_SHELL "the shell" /* no account's name has a space */

struct change {
    const char *actor;
    const char *action;  /* an operation's name: "source_pause" */
    const char *subject; /* or NULL, as is the detail */
    const char *detail;  /* never a secret */
};

enum status change_add(struct db *db, struct arena *arena, struct change change);

/* Newest first, as a table for db_json.h. `search` may be NULL. */
enum status change_list(struct db *db, struct arena *arena, const char *search, int64_t before_id, int64_t most,
                        struct db_rows *out);

#endif
