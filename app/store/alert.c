#include "app/store/alert.h"

enum status alert_claim(struct db *db, struct arena *arena, int64_t seconds, int64_t *story_id)
{
    return db_number(db, arena, SQL_ALERT_CLAIM, DB_ARGS(db_int(seconds)), story_id);
}

enum status alert_reach(struct db *db, struct arena *arena, enum channel channel, struct reach *out)
{
    struct db_row row;
    const enum status st = db_one(db, arena, SQL_ALERT_REACH, DB_ARGS(db_text(channel_name(channel))), &row);
    if (st == ST_OK)
        *out = (struct reach){ row_bool(&row, "anyone"), row_bool(&row, "digest_due") };
    return st;
}
