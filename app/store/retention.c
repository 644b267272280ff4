#include "app/store/retention.h"

enum { PRUNED_AT_ONCE = 500 };

enum status retention_prune(struct db *db, struct arena *arena, enum retention_kind kind, int64_t days, int64_t *pruned)
{
    const struct embedded *const steps[] = {
        [RETENTION_ARTICLES] = SQL_PRUNE_ARTICLES,
        [RETENTION_TASKS] = SQL_PRUNE_TASKS,
        [RETENTION_PROFILES] = SQL_PRUNE_PROFILES,
    };
    struct db_row row;
    const enum status st = db_one(db, arena, steps[kind], DB_ARGS(db_int(days), db_int(PRUNED_AT_ONCE)), &row);
    *pruned = st == ST_OK ? row_int(&row, "pruned") : 0;
    return st == ST_CONFLICT ? ST_OK : st; /* live traffic has won; the next round comes back to it */
}
