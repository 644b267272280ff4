#include "app/store/provider.h"

enum status provider_allow(struct db *db, struct arena *arena, const char *name, const struct provider_limits *limits,
                           size_t wanted, bool urgent, struct allowance *out)
{
    struct db_row row;
    const enum status st = db_one(db, arena, SQL_PROVIDER_ALLOW,
                                  DB_ARGS(db_text(name), db_int((int64_t)wanted), db_int(limits->a_second),
                                          db_int(limits->an_hour), db_int(limits->a_day), db_bool(urgent)),
                                  &row);
    if (st == ST_OK)
        *out = (struct allowance){ (size_t)row_int(&row, "granted"), row_int(&row, "wait_ms"), row_text(&row, "held") };
    return st;
}

enum status provider_throttled(struct db *db, struct arena *arena, const char *name, int64_t seconds, const char *why)
{
    return db_run(db, arena, SQL_PROVIDER_THROTTLED, DB_ARGS(db_text(name), db_int(seconds), db_text(why)));
}

enum status provider_failed(struct db *db, struct arena *arena, const char *name, int64_t backoff, const char *why)
{
    return db_run(db, arena, SQL_PROVIDER_FAILED, DB_ARGS(db_text(name), db_int(backoff), db_text(why)));
}

enum status provider_worked(struct db *db, struct arena *arena, const char *name)
{
    return db_run(db, arena, SQL_PROVIDER_WORKED, DB_ARGS(db_text(name)));
}
