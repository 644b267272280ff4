#include "app/store/publisher.h"

#include "app/store/source.h"

enum status publisher_list(struct db *db, struct arena *arena, int64_t first, int64_t last, struct publisher_list *out)
{
    struct db_rows rows;
    const enum status st = db_query(db, arena, SQL_PUBLISHER_LIST, DB_ARGS(db_int(first), db_int(last)), &rows);
    if (st != ST_OK)
        return st;
    struct publisher *publishers = arena_alloc_array(arena, rows.count, sizeof *publishers);
    for (size_t i = 0; publishers && i < rows.count; i++) {
        struct db_row row = db_row_at(&rows, i);
        publishers[i] = (struct publisher){
            .id = row_int(&row, "id"),
            .name = row_text(&row, "name"),
            .url = row_text(&row, "url"),
            .domains = row_texts(&row, "domains", arena),
        };
    }
    *out = (struct publisher_list){ publishers, publishers ? rows.count : 0 };
    return arena_status(arena);
}

enum status publisher_by_domain(struct db *db, struct arena *arena, const char *domain, int64_t *id)
{
    return db_number(db, arena, SQL_PUBLISHER_BY_DOMAIN, DB_ARGS(db_text(domain)), id);
}

enum status publisher_count_articles(struct db *db, struct arena *arena, int64_t id, int64_t *out)
{
    return db_number(db, arena, SQL_PUBLISHER_COUNT_ARTICLES, DB_ARGS(db_id(id)), out);
}

enum status publisher_choose(struct db *db, struct arena *arena, const struct publisher_hint *hint, int64_t *id)
{
    enum status st = db_number(db, arena, SQL_PUBLISHER_MATCH,
                               DB_ARGS(db_text(hint->home), db_text(hint->feed_site), db_bool(hint->proven),
                                       db_text(hint->name_is_given ? hint->name : NULL), db_bool(hint->neighbour)),
                               id);
    if (st == ST_NOT_FOUND)
        st = db_number(db, arena, SQL_PUBLISHER_ADD, DB_ARGS(db_text(hint->home), db_text(hint->home_url)), id);
    if (st != ST_OK)
        return st;
    return db_run(db, arena, SQL_PUBLISHER_ADOPT,
                  DB_ARGS(db_id(*id), db_text(hint->home), db_bool(hint->proven), db_text(hint->name)));
}

enum status publisher_lock(struct db *db, struct arena *arena)
{
    return db_run(db, arena, SQL_PUBLISHER_LOCK, DB_NO_ARGS);
}

enum status publisher_change(struct db *db, struct arena *arena, int64_t id, const char *name, const char *url)
{
    return db_run(db, arena, SQL_PUBLISHER_CHANGE, DB_ARGS(db_id(id), db_text(name), db_text(url)));
}

enum status publisher_set_domains(struct db *db, struct arena *arena, int64_t id, struct text_list domains)
{
    return db_run(db, arena, SQL_PUBLISHER_SET_DOMAINS, DB_ARGS(db_id(id), db_texts(arena, domains)));
}

enum status publisher_remove(struct db *db, struct arena *arena, int64_t id)
{
    /* Pausing the sources waits for polls that are storing articles; only a later statement sees those. */
    const struct source_ref sources = { .publisher_id = id };
    enum status st = source_change(db, arena, sources, &(struct source_change){ .state = "paused" });
    if (st == ST_OK)
        st = db_run(db, arena, SQL_PUBLISHER_REMOVE_ARTICLES, DB_ARGS(db_id(id)));
    if (st == ST_OK) /* others' articles that it listed lose the places that it gave them */
        st = source_change(db, arena, sources, &(struct source_change){ .region = "", .category = "" });
    if (st == ST_OK)
        st = db_run(db, arena, SQL_PUBLISHER_REMOVE_SOURCES, DB_ARGS(db_id(id)));
    return st == ST_OK ? publisher_remove_if_empty(db, arena, id) : st;
}

enum status publisher_remove_if_empty(struct db *db, struct arena *arena, int64_t id)
{
    return db_run(db, arena, SQL_PUBLISHER_REMOVE_IF_EMPTY, DB_ARGS(db_id(id)));
}
