#include "app/store/source.h"

#include <inttypes.h>

static const char *const tier_names[] = { "high", "medium", "low", "dormant" };

const char *tier_name(enum tier tier)
{
    return tier_names[tier];
}

bool tier_parse(const char *name, enum tier *out)
{
    for (size_t i = 0; i < COUNT_OF(tier_names); i++) {
        if (span_is_fold(span_of(name), tier_names[i])) {
            *out = (enum tier)i;
            return true;
        }
    }
    return false;
}

enum status source_find(struct db *db, struct arena *arena, struct fingerprint key, struct source_ref *out)
{
    struct db_row row;
    const enum status st = db_one(db, arena, SQL_SOURCE_FIND, DB_ARGS(db_fingerprint(key)), &row);
    if (st == ST_OK)
        *out = (struct source_ref){ .publisher_id = row_int(&row, "publisher_id"), .source_id = row_int(&row, "id") };
    return st;
}

enum status source_add(struct db *db, struct arena *arena, const struct new_source *source, int64_t *id)
{
    return db_number(db, arena, SQL_SOURCE_ADD,
                     DB_ARGS(db_id(source->publisher_id), db_text(source->address.url),
                             db_fingerprint(source->address.key), db_text(source->address.site), db_text(source->title),
                             db_bool(source->settled), db_text(source->settings.region),
                             db_text(source->settings.category), db_text(source->settings.timezone),
                             db_text(source->settings.tier), db_text(source_kind_name(source->recipe.kind)),
                             db_text(recipe_pack(arena, &source->recipe)), db_text(source->secret_header)),
                     id);
}

static enum status read_source(struct arena *arena, struct db_row row, struct source *out)
{
    *out = (struct source){
        .id = row_int(&row, "id"),
        .publisher_id = row_int(&row, "publisher_id"),
        .url = row_text(&row, "url"),
        .title = row_text(&row, "title"),
        .region = row_text(&row, "region"),
        .category = row_text(&row, "category"),
        .timezone = row_text(&row, "timezone"),
        .secret_header = row_text(&row, "secret_header"),
        .tier_pinned = row_bool(&row, "tier_pinned"),
        .state = row_text(&row, "state"),
        .next_poll_at = row_time(&row, "next_poll_at"),
        .polled_at = row_time(&row, "polled_at"),
        .succeeded_at = row_time(&row, "succeeded_at"),
        .failures = row_int(&row, "failures"),
        .result = row_text(&row, "result"),
        .links = {
            .waiting = row_int(&row, "links_waiting"),
            .read = row_int(&row, "links_read"),
            .skipped = row_int(&row, "links_skipped"),
            .failed = row_int(&row, "links_failed"),
            .problem = row_text(&row, "links_problem"),
        },
        .push = {
            .hub = row_text(&row, "hub"),
            .live_until = row_time(&row, "live_until"),
            .pushed_at = row_time(&row, "pushed_at"),
            .result = row_text(&row, "hub_result"),
        },
    };
    tier_parse(row_text(&row, "tier"), &out->tier);
    return recipe_unpack(arena, span_of(row_text(&row, "kind")), span_of(row_text(&row, "recipe")), &out->recipe);
}

enum status source_list(struct db *db, struct arena *arena, int64_t first, int64_t last, struct source_list *out)
{
    struct db_rows rows;
    enum status st = db_query(db, arena, SQL_SOURCE_LIST, DB_ARGS(db_int(first), db_int(last)), &rows);
    if (st != ST_OK)
        return st;
    struct source *sources = arena_alloc_array(arena, rows.count, sizeof *sources);
    for (size_t i = 0; sources && st == ST_OK && i < rows.count; i++)
        st = read_source(arena, db_row_at(&rows, i), &sources[i]);
    *out = (struct source_list){ sources, sources ? rows.count : 0 };
    return st == ST_OK ? arena_status(arena) : st;
}

enum status source_get(struct db *db, struct arena *arena, int64_t id, struct source *out)
{
    int64_t publisher_id = 0;
    struct source_list sources = { 0 };
    enum status st = db_number(db, arena, SQL_SOURCE_PUBLISHER, DB_ARGS(db_id(id)), &publisher_id);
    if (st == ST_OK)
        st = source_list(db, arena, publisher_id, publisher_id, &sources);
    for (size_t i = 0; st == ST_OK && i < sources.count; i++) {
        if (sources.items[i].id == id) {
            *out = sources.items[i];
            return ST_OK;
        }
    }
    if (st != ST_OK && st != ST_NOT_FOUND)
        return st;
    return status_fail(ST_NOT_FOUND, "there is no source %" PRId64 "; see: tidings publisher list", id);
}

enum status source_set_recipe(struct db *db, struct arena *arena, int64_t id, const struct recipe *recipe,
                              const char *secret_header)
{
    return db_run(db, arena, SQL_SOURCE_SET_RECIPE,
                  DB_ARGS(db_id(id), db_text(source_kind_name(recipe->kind)), db_text(recipe_pack(arena, recipe)),
                          db_text(secret_header)));
}

enum status source_change(struct db *db, struct arena *arena, struct source_ref sources,
                          const struct source_change *change)
{
    const enum status st = db_run(db, arena, SQL_SOURCE_CHANGE,
                                  DB_ARGS(db_id(sources.publisher_id), db_id(sources.source_id),
                                          db_text(change->region), db_text(change->category), db_text(change->timezone),
                                          db_text(change->tier), db_text(change->state)));
    if (st != ST_OK || (!change->region && !change->category))
        return st;
    return db_run(db, arena, SQL_SOURCE_REPLACE_ARTICLES,
                  DB_ARGS(db_id(sources.publisher_id), db_id(sources.source_id)));
}

enum status source_move(struct db *db, struct arena *arena, int64_t source_id, int64_t publisher_id, const char *title)
{
    return db_run(db, arena, SQL_SOURCE_MOVE, DB_ARGS(db_id(source_id), db_id(publisher_id), db_text(title)));
}

enum status source_remove(struct db *db, struct arena *arena, int64_t source_id)
{
    return db_run(db, arena, SQL_SOURCE_REMOVE, DB_ARGS(db_id(source_id)));
}
