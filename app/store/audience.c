#include "app/store/audience.h"

enum status audience_list(struct db *db, struct arena *arena, const struct audience_filter *filter, int64_t before_id,
                          int64_t most, struct db_rows *out)
{
    return db_query(db, arena, SQL_AUDIENCE_LIST,
                    DB_ARGS(db_int(before_id), db_int(most), db_fingerprint(filter->key), db_text(filter->channel),
                            db_text(filter->state)),
                    out);
}

enum status audience_progress(struct db *db, struct arena *arena, int64_t campaign_id, struct db_rows *out)
{
    return db_query(db, arena, SQL_AUDIENCE_PROGRESS, DB_ARGS(db_int(campaign_id)), out);
}
