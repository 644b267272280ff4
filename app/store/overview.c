#include "app/store/overview.h"

static enum status load_deployments(struct db *db, struct arena *arena, struct overview *out)
{
    struct db_rows rows;
    const enum status st = db_query(db, arena, SQL_OVERVIEW_DEPLOYMENTS, DB_NO_ARGS, &rows);
    if (st != ST_OK)
        return st;
    struct deployment_overview *items = arena_alloc_array(arena, rows.count, sizeof *items);
    out->deployments = items;
    for (; items && out->deployment_count < rows.count; out->deployment_count++) {
        struct db_row row = db_row_at(&rows, out->deployment_count);
        items[out->deployment_count] =
            (struct deployment_overview){ row_text(&row, "name"), row_time(&row, "seen_at"), row_int(&row, "waiting") };
    }
    return arena_status(arena);
}

enum status overview_load(struct db *db, struct arena *arena, struct overview *out)
{
    struct db_row row;
    enum status st = db_one(db, arena, SQL_OVERVIEW, DB_NO_ARGS, &row);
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
    st = queue_depths(db, arena, &out->queues, &out->queue_count);
    return st == ST_OK ? load_deployments(db, arena, out) : st;
}
