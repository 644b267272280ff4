/* api_key.h - the keys of the operator's API. A key is seen once, when it is made; only its fingerprint is stored. */
#ifndef TIDINGS_STORE_API_KEY_H
#define TIDINGS_STORE_API_KEY_H

#include "app/store/db.h"
#include "app/store/member.h"

enum { API_KEY_NAME_MAX = 80, API_KEY_DAYS_MAX = 3650 };

struct api_key_order {
    const char *name;
    struct text_list scopes;
    int64_t days; /* 0 for no end */
    const char *actor;
};

struct issued_key {
    int64_t id;
    const char *token;
};

enum status api_key_add(struct db *db, struct arena *arena, const struct api_key_order *order, struct issued_key *out);

/* A new key like that one, which itself works for `overlap` seconds more. ST_NOT_FOUND unless it works now. */
enum status api_key_rotate(struct db *db, struct arena *arena, int64_t id, int64_t overlap, const char *actor,
                           struct issued_key *out);

enum status api_key_revoke(struct db *db, struct arena *arena, int64_t id, const char **name);

/* ST_NOT_FOUND if it is unknown, expired or revoked. */
enum status api_key_check(struct db *db, struct arena *arena, struct span token, struct member *out);

/* Every key, or the one with an id that is not 0, as a table for db_json.h. */
enum status api_key_list(struct db *db, struct arena *arena, int64_t id, struct db_rows *out);

#endif
