#include "app/store/site_turn.h"

enum status site_take_turn(struct db *db, struct arena *arena, const char *site, int64_t host_delay_ms,
                           int64_t *wait_ms)
{
    return db_number(db, arena, SQL_SITE_TAKE_TURN, DB_ARGS(db_text(site), db_int(host_delay_ms)), wait_ms);
}

enum status site_rest(struct db *db, struct arena *arena, struct site_rest rest)
{
    if (!rest.pause_for && !rest.host_delay_ms)
        return ST_OK;
    return db_run(
        db, arena, SQL_SITE_REST,
        DB_ARGS(db_text(rest.site), db_int(rest.host_delay_ms), db_int(rest.pause_for), db_bool(rest.durable)));
}

enum status site_find_robots(struct db *db, struct arena *arena, const char *origin, struct stored_robots *out)
{
    struct db_row row;
    const enum status st = db_one(db, arena, SQL_ROBOTS_FIND, DB_ARGS(db_text(origin)), &row);
    if (st == ST_OK)
        *out = (struct stored_robots){
            .rules = row_text(&row, "rules"),
            .problem = row_text(&row, "problem"),
            .delay_ms = row_int(&row, "delay_ms"),
            .lifetime = row_int(&row, "lifetime"),
        };
    return st;
}

enum status site_save_robots(struct db *db, struct arena *arena, const char *origin, const char *site,
                             const struct stored_robots *robots)
{
    return db_run(db, arena, SQL_ROBOTS_SAVE,
                  DB_ARGS(db_text(origin), db_text(site), db_text(robots->rules), db_text(robots->problem),
                          db_int(robots->delay_ms), db_int(robots->lifetime)));
}
