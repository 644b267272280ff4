#include "app/store/heartbeat.h"

static const char *const names[] = { "poll high", "poll medium", "poll low", "ingest", "thumbs",
                                     "rank",      "index",       "prune",    "send",   "errands" };

const struct text_list heartbeat_jobs = { names, COUNT_OF(names) };

enum status heartbeat_start(struct db *db, struct arena *arena, struct text_list jobs)
{
    return db_run(db, arena, SQL_HEARTBEAT_RECORD, DB_ARGS(db_texts(arena, jobs), db_bool(false), db_text(NULL)));
}

enum status heartbeat_expect_gaps(struct db *db, struct arena *arena)
{
    static const char *const marker[] = { "in turns" };
    return heartbeat_start(db, arena, (struct text_list){ marker, COUNT_OF(marker) });
}

enum status heartbeat_record(struct db *db, struct arena *arena, struct text_list jobs, const char *problem)
{
    return db_run(db, arena, SQL_HEARTBEAT_RECORD, DB_ARGS(db_texts(arena, jobs), db_bool(true), db_text(problem)));
}

enum status heartbeat_list(struct db *db, struct arena *arena, struct db_rows *out)
{
    return db_query(db, arena, SQL_HEARTBEAT_LIST, DB_ARGS(db_texts(arena, heartbeat_jobs)), out);
}
