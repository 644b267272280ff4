#include "app/store/account.h"

#include "app/core/password.h"
#include "app/core/utf8.h"
#include "app/store/session.h"

const char *account_spelling(struct arena *arena, const char *name)
{
    return span_dup_lower(arena, span_trim(span_of(name)));
}

static enum status check_name(struct span name)
{
    bool good = name.len && name.len <= MEMBER_NAME_MAX;
    for (size_t i = 0; good && i < name.len; i++)
        good = ascii_is_alnum(name.data[i]) || strchr("._-+@", name.data[i]);
    return good ? ST_OK
                : status_fail(ST_INVALID, "name must be 1 to %d Latin letters, digits or . _ - + @", MEMBER_NAME_MAX);
}

static enum status check_role(const char *role)
{
    return role_grants(role) ? ST_OK : status_fail(ST_INVALID, "role must be admin, editor or sender");
}

enum status account_add(struct db *db, struct arena *arena, const char *name, const char *role, const char *password,
                        int64_t *id)
{
    const char *hash = NULL;
    name = account_spelling(arena, name);
    enum status st = check_name(span_of(name));
    if (st == ST_OK)
        st = check_role(role);
    if (st == ST_OK)
        st = password_hash(arena, password, &hash);
    if (st == ST_OK)
        st = db_number(db, arena, SQL_ACCOUNT_ADD, DB_ARGS(db_text(name), db_text(role), db_text(hash)), id);
    return st == ST_NOT_FOUND ? status_fail(ST_INVALID, "name is taken: there is already an account %s", name) : st;
}

enum status account_find(struct db *db, struct arena *arena, int64_t id, const char *name, struct account *out)
{
    struct db_row row;
    name = id || !utf8_is_valid(span_of(name)) ? NULL : account_spelling(arena, name);
    const enum status st = db_one(db, arena, SQL_ACCOUNT_FIND, DB_ARGS(db_id(id), db_text(name)), &row);
    if (st != ST_OK)
        return st == ST_NOT_FOUND ? status_fail(st, "there is no such account") : st;
    *out = (struct account){ row_int(&row, "id"), row_text(&row, "name"), row_text(&row, "role"),
                             row_text(&row, "password_hash") };
    return ST_OK;
}

enum status account_list(struct db *db, struct arena *arena, int64_t id, struct db_rows *out)
{
    return db_query(db, arena, SQL_ACCOUNT_LIST, DB_ARGS(db_id(id)), out);
}

static enum status check_not_last_admin(struct db *db, struct arena *arena, const struct account *account)
{
    struct db_row row;
    const enum status st = db_one(db, arena, SQL_ACCOUNT_LOCK_ADMINS, DB_ARGS(db_id(account->id)), &row);
    if (st == ST_OK && row_bool(&row, "is_last"))
        return status_fail(ST_INVALID, "%s is the last admin; make another first", account->name);
    return st;
}

enum status account_set_role(struct db *db, struct arena *arena, const struct account *account, const char *role)
{
    enum status st = check_role(role);
    if (st == ST_OK && role_grants(role) != SCOPE_ALL)
        st = check_not_last_admin(db, arena, account);
    if (st != ST_OK)
        return st;
    return db_run(db, arena, SQL_ACCOUNT_CHANGE, DB_ARGS(db_id(account->id), db_text(role), db_text(NULL)));
}

enum status account_remove(struct db *db, struct arena *arena, const struct account *account)
{
    const enum status st = check_not_last_admin(db, arena, account);
    return st == ST_OK ? db_run(db, arena, SQL_ACCOUNT_REMOVE, DB_ARGS(db_id(account->id))) : st;
}

enum status account_set_password(struct db *db, struct arena *arena, struct account *account, const char *password)
{
    enum status st = password_hash(arena, password, &account->password_hash);
    if (st == ST_OK)
        st = db_run(db, arena, SQL_ACCOUNT_CHANGE,
                    DB_ARGS(db_id(account->id), db_text(NULL), db_text(account->password_hash)));
    if (st == ST_OK)
        st = session_end_all(db, arena, account->id);
    return st == ST_OK ? throttle_forgive(db, arena, throttle_of_account(account->name), INT32_MAX) : st;
}
