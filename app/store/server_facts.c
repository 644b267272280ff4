#include "app/store/server_facts.h"

enum status server_facts_load(struct db *db, struct arena *arena, struct server_facts *out)
{
    struct db_row row;
    const int64_t asked_ms = clock_now_ms();
    const enum status st = db_one(db, arena, SQL_SERVER_FACTS, DB_NO_ARGS, &row);
    const int64_t answered_ms = clock_now_ms();
    if (st != ST_OK)
        return st;
    const int64_t its_ms = row_int(&row, "now_ms");
    *out = (struct server_facts){
        .release = row_int(&row, "release"),
        .is_standby = row_bool(&row, "is_standby"),
        .is_read_only = row_bool(&row, "is_read_only"),
        .syncs = row_bool(&row, "syncs"),
        .vacuums = row_bool(&row, "vacuums"),
        .sessions = row_int(&row, "sessions"),
        .most_sessions = row_int(&row, "most_sessions"),
    };
    if (its_ms < asked_ms || its_ms > answered_ms)
        out->clock_ahead_ms = its_ms - (its_ms < asked_ms ? asked_ms : answered_ms);
    return ST_OK;
}
