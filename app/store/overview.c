#include "app/store/overview.h"

enum status overview_load(struct db *db, struct arena *arena, struct overview *out)
{
    struct db_row row;
    const enum status st = db_one(db, arena, SQL_OVERVIEW, DB_NO_ARGS, &row);
    if (st != ST_OK)
        return st;
    *out = (struct overview){
        .publishers = row_int(&row, "publishers"),
        .sources = row_int(&row, "sources"),
        .stopped = row_int(&row, "stopped"),
        .failing = row_int(&row, "failing"),
        .overdue = row_int(&row, "overdue"),
        .last_poll_at = row_time(&row, "last_poll_at"),
        .articles_today = row_int(&row, "articles_today"),
    };
    for (enum tier tier = TIER_HIGH; tier <= TIER_DORMANT; tier++)
        out->active[tier] = row_int(&row, tier_name(tier));
    return ST_OK;
}
