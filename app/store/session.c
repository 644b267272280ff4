#include "app/store/session.h"

#include <stdio.h>

#include "app/core/encoding.h"

#define THROTTLE_WINDOW (15 * MINUTE)

enum { TOKEN_BYTES = 32, ACCOUNT_ATTEMPTS = 30, CLIENT_ATTEMPTS = 10 };

/* Few enough that thousands of IPv4 addresses share each value, so that what is stored names nobody. */
enum { CLIENT_BITS = 20 };

enum status session_start(struct db *db, struct arena *arena, const struct account *account, const char **token)
{
    *token = random_token(arena, TOKEN_BYTES);
    const enum status st = db_number(db, arena, SQL_ACCOUNT_SESSION_START,
                                     DB_ARGS(db_id(account->id), db_fingerprint(FINGERPRINT(span_of(*token))),
                                             db_text(account->password_hash), db_int(SESSION_LONGEST)),
                                     &(int64_t){ 0 });
    return st == ST_NOT_FOUND ? status_fail(ST_DENIED, "the password has just been changed") : st;
}

enum status session_check(struct db *db, struct arena *arena, struct span token, struct member *out)
{
    struct db_row row;
    const enum status st = db_one(db, arena, SQL_ACCOUNT_SESSION_CHECK,
                                  DB_ARGS(db_fingerprint(FINGERPRINT(token)), db_int(SESSION_LONGEST_IDLE)), &row);
    if (st != ST_OK)
        return st;
    *out = (struct member){ .account_id = row_int(&row, "id"), .scopes = role_grants(row_text(&row, "role")) };
    snprintf(out->name, sizeof out->name, "%s", row_text(&row, "name"));
    return ST_OK;
}

enum status session_end(struct db *db, struct arena *arena, struct span token)
{
    return db_run(db, arena, SQL_ACCOUNT_SESSION_END, DB_ARGS(db_fingerprint(FINGERPRINT(token)), db_id(0)));
}

enum status session_end_all(struct db *db, struct arena *arena, int64_t account_id)
{
    return db_run(db, arena, SQL_ACCOUNT_SESSION_END, DB_ARGS(db_null(DB_FINGERPRINT), db_id(account_id)));
}

struct throttle throttle_of_account(const char *name)
{
    return (struct throttle){ FINGERPRINT(span_of("account"), span_of(name)), ACCOUNT_ATTEMPTS };
}

struct throttle throttle_of_client(uint64_t client_hash)
{
    const uint64_t group = client_hash >> (64 - CLIENT_BITS);
    const struct span bytes = { (const char *)&group, sizeof group };
    return (struct throttle){ FINGERPRINT(span_of("client"), bytes), CLIENT_ATTEMPTS };
}

struct throttle throttle_of_token(struct span token)
{
    return (struct throttle){ FINGERPRINT(span_of("token"), token), CLIENT_ATTEMPTS };
}

enum status throttle_count(struct db *db, struct arena *arena, struct throttle throttle, int64_t *wait)
{
    return db_number(db, arena, SQL_SIGN_IN_COUNT,
                     DB_ARGS(db_fingerprint(throttle.key), db_int(throttle.most), db_int(THROTTLE_WINDOW)), wait);
}

enum status throttle_forgive(struct db *db, struct arena *arena, struct throttle throttle, int64_t attempts)
{
    return db_run(db, arena, SQL_SIGN_IN_FORGIVE, DB_ARGS(db_fingerprint(throttle.key), db_int(attempts)));
}
