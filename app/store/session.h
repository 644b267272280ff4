/* session.h - being signed in to the console, and the limits on trying to. Only a token's fingerprint is stored. */
#ifndef TIDINGS_STORE_SESSION_H
#define TIDINGS_STORE_SESSION_H

#include "app/store/account.h"

#define SESSION_LONGEST (7 * DAY)
#define SESSION_LONGEST_IDLE (12 * HOUR)

/* ST_DENIED if the account's password has changed since it was read. */
enum status session_start(struct db *db, struct arena *arena, const struct account *account, const char **token);

/* ST_NOT_FOUND if it has ended. */
enum status session_check(struct db *db, struct arena *arena, struct span token, struct member *out);

enum status session_end(struct db *db, struct arena *arena, struct span token);
enum status session_end_all(struct db *db, struct arena *arena, int64_t account_id);

/* So many attempts in a quarter of an hour. */
struct throttle {
    struct fingerprint key;
    int64_t most;
};

/* An account allows more than a client does, so one stranger cannot lock it. */
struct throttle throttle_of_account(const char *name);
struct throttle throttle_of_client(uint64_t client_hash);

/* For one who has proved themselves before: a known browser, or a session. */
struct throttle throttle_of_token(struct span token);

/* Counts an attempt before it is judged, so that many at once gain nothing. *wait is 0, or the seconds until another
 * is allowed. */
enum status throttle_count(struct db *db, struct arena *arena, struct throttle throttle, int64_t *wait);
enum status throttle_forgive(struct db *db, struct arena *arena, struct throttle throttle, int64_t attempts);

#endif
