#include "app/store/like_upkeep.h"

#include "like_queries.h"

enum status like_upkeep_begin(struct db *db)
{
    return db_script(db, LIKE_SQL_WHOLE_TABLES);
}

struct giving {
    struct db *db;
    struct arena *arena;
    const char *site;
    const struct like_order *order;
    int64_t *votes;
};

static enum status give(void *context)
{
    const struct giving *giving = context;
    const struct like_order *order = giving->order;
    struct fingerprint id;
    random_fill(id.bytes, sizeof id.bytes);
    const enum status st = db_run(giving->db, giving->arena, LIKE_SQL_COMMAND,
                                  DB_ARGS(db_fingerprint(id), db_bool(order->erases), db_fingerprint(order->voter),
                                          db_time(order->since), db_time(order->until), db_text(giving->site)));
    if (st != ST_OK)
        return st;
    return db_number(giving->db, giving->arena, LIKE_SQL_COMMAND_VOTES, DB_ARGS(db_fingerprint(id)), giving->votes);
}

enum status like_order_give(struct db *db, struct arena *arena, const char *site, const struct like_order *order,
                            int64_t *votes)
{
    return db_transaction(db, give, &(struct giving){ db, arena, site, order, votes });
}

enum status like_order_preview(struct db *db, struct arena *arena, const struct like_order *order, int64_t *likes)
{
    return db_number(db, arena, LIKE_SQL_COMMAND_PREVIEW,
                     DB_ARGS(db_fingerprint(order->voter), db_time(order->since), db_time(order->until)), likes);
}

enum status like_busiest_voters(struct db *db, struct arena *arena, unix_time since, int64_t limit,
                                const struct like_voter **out, size_t *count)
{
    struct db_rows rows = { 0 };
    const enum status st = db_query(db, arena, LIKE_SQL_VOTERS, DB_ARGS(db_int(limit), db_time(since)), &rows);
    struct like_voter *voters = arena_alloc_array(arena, rows.count + 1, sizeof *voters);
    for (size_t i = 0; voters && i < rows.count; i++) {
        struct db_row row = db_row_at(&rows, i);
        voters[i] = (struct like_voter){ row_fingerprint(&row, "voter"), row_int(&row, "likes") };
    }
    *out = voters;
    *count = rows.count;
    return st == ST_OK ? arena_status(arena) : st;
}

static enum status mend_standings(void *db)
{
    return db_script(db, LIKE_SQL_REBUILD_STANDINGS);
}

enum status like_rebuild_standings(struct db *db)
{
    return db_transaction(db, mend_standings, db);
}

struct recount {
    struct db *db;
    struct arena *arena;
    int64_t *mended;
};

static enum status mend_counts(void *context)
{
    const struct recount *recount = context;
    const enum status st = db_script(recount->db, LIKE_SQL_REBUILD_LOCK);
    return st == ST_OK ? db_number(recount->db, recount->arena, LIKE_SQL_REBUILD_COUNTS, DB_NO_ARGS, recount->mended)
                       : st;
}

enum status like_rebuild_counts(struct db *db, struct arena *arena, int64_t *mended)
{
    return db_transaction(db, mend_counts, &(struct recount){ db, arena, mended });
}

enum status like_totals_load(struct db *db, struct arena *arena, struct like_totals *out)
{
    struct db_row row;
    const enum status st = db_one(db, arena, LIKE_SQL_TOTALS, DB_NO_ARGS, &row);
    if (st == ST_OK)
        *out = (struct like_totals){ row_text(&row, "site"), row_int(&row, "likes"), row_int(&row, "entities"),
                                     row_int(&row, "partners") };
    return st;
}
