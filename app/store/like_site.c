#include "app/store/like_site.h"

#include "like_queries.h"

enum { LONGEST_NAME = 24 }; /* two must fit in the name of a slot */

static bool is_site_name(struct span name)
{
    return name.len && name.len <= LONGEST_NAME &&
           strspn(name.data, "abcdefghijklmnopqrstuvwxyz0123456789-") == name.len && !span_starts(name, "-") &&
           !span_ends_fold(name, "-") && !span_find(name, "--");
}

enum status like_site_settle(struct db *db, struct arena *arena, const char *name)
{
    if (!is_site_name(span_of(name)))
        return status_fail(ST_INVALID, "likes.site must be 1 to %d small letters, digits and hyphens, such as eu-west",
                           LONGEST_NAME);
    return db_run(db, arena, LIKE_SQL_SETTLE, DB_ARGS(db_text(name)));
}

enum status like_site_load(struct db *db, struct arena *arena, const char *other, struct like_site *out)
{
    struct db_row row;
    const enum status st = db_one(db, arena, LIKE_SQL_SITE, DB_ARGS(db_text(other)), &row);
    if (st != ST_OK)
        return st == ST_NOT_FOUND ? status_fail(st, "the site has no name yet; run: tidings likes migrate") : st;
    *out = (struct like_site){
        .name = row_text(&row, "name"),
        .identity = row_text(&row, "identity"),
        .can_publish = row_bool(&row, "can_publish"),
        .log_is_capped = row_bool(&row, "log_is_capped"),
        .is_superuser = row_bool(&row, "is_superuser"),
        .keeps_changes = row_bool(&row, "keeps_changes"),
        .subscribes = row_bool(&row, "subscribes"),
        .knows = row_bool(&row, "knows"),
    };
    return ST_OK;
}

enum status like_site_cap_log(struct db *db)
{
    const enum status st = db_script(db, LIKE_SQL_CAP_LOG);
    return st == ST_OK ? db_script(db, LIKE_SQL_RELOAD) : st;
}

enum status like_site_stop_keeping(struct db *db, struct arena *arena, const char *subscriber)
{
    return db_run(db, arena, LIKE_SQL_SLOT_DROP, DB_ARGS(db_text(subscriber)));
}

enum status like_site_keep_for(struct db *db, struct arena *arena, const char *publisher, const char *subscriber)
{
    const enum status st = like_site_stop_keeping(db, arena, subscriber);
    return st == ST_OK ? db_run(db, arena, LIKE_SQL_SLOT_MAKE, DB_ARGS(db_text(publisher), db_text(subscriber))) : st;
}

enum status like_site_subscribe(struct db *db, struct arena *arena, const char *publisher, const char *url)
{
    return db_run(db, arena, LIKE_SQL_SUBSCRIBE, DB_ARGS(db_text(publisher), db_text(url)));
}

enum status like_site_unsubscribe(struct db *db, struct arena *arena, const char *publisher)
{
    return db_run(db, arena, LIKE_SQL_UNSUBSCRIBE, DB_ARGS(db_text(publisher)));
}

enum status like_site_adopt(struct db *db, struct arena *arena, const char *publisher)
{
    return db_run(db, arena, LIKE_SQL_ADOPT, DB_ARGS(db_text(publisher)));
}

enum status like_peers_load(struct db *db, struct arena *arena, struct like_peers *out)
{
    struct db_rows rows = { 0 };
    const enum status st = db_query(db, arena, LIKE_SQL_PEERS, DB_NO_ARGS, &rows);
    struct like_peer *items = arena_alloc_array(arena, rows.count + 1, sizeof *items);
    for (size_t i = 0; items && i < rows.count; i++) {
        struct db_row row = db_row_at(&rows, i);
        items[i] = (struct like_peer){
            row_text(&row, "name"),     row_text(&row, "receiving"),    row_text(&row, "sending"),
            row_int(&row, "lag_bytes"), row_int(&row, "kept_bytes"),    row_real(&row, "lag_seconds"),
            row_int(&row, "tables"),    row_int(&row, "tables_copied"), row_int(&row, "failed_copies"),
        };
    }
    *out = (struct like_peers){ items, items ? rows.count : 0 };
    return st == ST_OK ? arena_status(arena) : st;
}
