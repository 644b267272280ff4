/* account.h - the people who may sign in to the console. Once there is an admin, there always is one. */
#ifndef TIDINGS_STORE_ACCOUNT_H
#define TIDINGS_STORE_ACCOUNT_H

#include "app/store/db.h"
#include "app/store/member.h"

struct account {
    int64_t id;
    const char *name;
    const char *role;
    const char *password_hash;
};

/* A name as it is stored: trimmed, and in lower case. */
const char *account_spelling(struct arena *arena, const char *name);

/* ST_INVALID if the name is taken, or it, the role or the password will not do. */
enum status account_add(struct db *db, struct arena *arena, const char *name, const char *role, const char *password,
                        int64_t *id);

/* By id or, if that is 0, by name. */
enum status account_find(struct db *db, struct arena *arena, int64_t id, const char *name, struct account *out);

/* Every account, or the one with an id that is not 0, as a table for db_json.h. */
enum status account_list(struct db *db, struct arena *arena, int64_t id, struct db_rows *out);

/* Call these three in a transaction. ST_INVALID if no admin would be left. */
enum status account_set_role(struct db *db, struct arena *arena, const struct account *account, const char *role);
enum status account_remove(struct db *db, struct arena *arena, const struct account *account);

/* Ends its sessions, and forgets the failed attempts on it. */
enum status account_set_password(struct db *db, struct arena *arena, struct account *account, const char *password);

#endif
