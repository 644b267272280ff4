#include "app/store/source_link.h"

enum status source_link_offer(struct db *db, struct arena *arena, int64_t source_id, int64_t from_id,
                              struct link_list links, int64_t *due)
{
    static const enum db_type types[] = { DB_FINGERPRINT, DB_INT,  DB_INT,  DB_TEXT,
                                          DB_TIME,        DB_TEXT, DB_TEXT, DB_FINGERPRINT };
    struct db_value args[2 + COUNT_OF(types)] = { db_id(source_id), db_id(from_id) };
    struct db_array columns[COUNT_OF(types)];
    for (size_t column = 0; column < COUNT_OF(types); column++)
        columns[column] = db_array_make(arena, types[column]);
    for (size_t i = 0; i < links.count; i++) {
        const struct source_link *link = &links.items[i];
        const struct db_value row[COUNT_OF(types)] = {
            db_fingerprint(link->key), db_int(link->role),   db_int(link->depth),  db_text(link->url),
            db_time(link->stated_at),  db_text(link->title), db_text(link->image), db_fingerprint(link->body_key),
        };
        for (size_t column = 0; column < COUNT_OF(types); column++)
            db_array_add(&columns[column], row[column]);
    }
    for (size_t column = 0; column < COUNT_OF(types); column++)
        args[2 + column] = db_array_value(&columns[column]);
    return db_number(db, arena, SQL_LINK_OFFER, (struct db_args){ args, COUNT_OF(args) }, due);
}

enum status source_link_take(struct db *db, struct arena *arena, int64_t source_id, struct source_link *out)
{
    struct db_row row;
    const enum status st = db_one(db, arena, SQL_LINK_TAKE, DB_ARGS(db_id(source_id)), &row);
    if (st == ST_OK)
        *out = (struct source_link){
            .id = row_int(&row, "id"),
            .key = row_fingerprint(&row, "key"),
            .role = (enum link_role)row_int(&row, "role"),
            .depth = row_int(&row, "depth"),
            .url = row_text(&row, "url"),
            .stated_at = row_time(&row, "stated_at"),
            .title = row_text(&row, "title"),
            .image = row_text(&row, "image"),
            .attempts = row_int(&row, "attempts"),
            .redirects = row_int(&row, "redirects"),
            .etag = row_text(&row, "etag"),
            .last_modified = row_text(&row, "last_modified"),
            .body_key = row_fingerprint(&row, "body_key"),
        };
    return st;
}

enum status source_link_settle(struct db *db, struct arena *arena, const struct source_link *link,
                               struct link_fate fate)
{
    static const char *const outcomes[] = { NULL, "read", "skipped", "failed" };
    return db_run(db, arena, SQL_LINK_SETTLE,
                  DB_ARGS(db_id(link->id), db_text(outcomes[fate.outcome]), db_text(fate.why), db_int(fate.again_in_ms),
                          db_text(link->url), db_int(link->attempts), db_int(link->redirects), db_text(link->etag),
                          db_text(link->last_modified), db_fingerprint(link->body_key)));
}

enum status source_link_had_article(struct db *db, struct arena *arena, int64_t source_id, int64_t from_id,
                                    struct fingerprint url_key, bool *out)
{
    int64_t count = 0;
    const enum status st = db_number(db, arena, SQL_LINK_HAD_ARTICLE,
                                     DB_ARGS(db_id(source_id), db_fingerprint(url_key), db_id(from_id)), &count);
    *out = count > 0;
    return st;
}
