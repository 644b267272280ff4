#include "app/store/like.h"

#include "app/core/url.h"
#include "like_queries.h"

/* In a single-page site, "#/" and "#!" begin the real path. */
static bool is_route(struct span fragment)
{
    return span_starts(fragment, "/") || span_starts(fragment, "!");
}

enum status like_entity_of(struct arena *arena, struct span url, struct like_entity *out)
{
    url = span_trim(url);
    const char *mark = memchr(url.data, '#', url.len);
    if (mark && !is_route(span_skip(url, (size_t)(mark - url.data) + 1)))
        url.len = (size_t)(mark - url.data);
    const bool is_text = url.len <= URL_MAX && !memchr(url.data, '\0', url.len);
    const char *clean = is_text ? url_clean(arena, span_dup(arena, url)) : NULL;
    const char *identity = url_identity(arena, clean);
    if (!identity && arena->failed)
        return arena_status(arena);
    if (!identity)
        return status_fail(ST_INVALID, "\"%.*s\" is not an http or https address of at most %d bytes",
                           url.len < 100 ? (int)url.len : 100, url.data, URL_MAX);
    *out = (struct like_entity){ .id = FINGERPRINT(span_of("url"), span_of(identity)), .url = clean };
    return ST_OK;
}

struct fingerprint like_voter_of(struct span partner, struct span subject)
{
    return FINGERPRINT(span_of("voter"), partner, subject);
}

static void take_row(struct db_row row, struct like_entity *const *entities, size_t count, size_t *at)
{
    const struct fingerprint id = row_fingerprint(&row, "id");
    for (size_t tried = 0; tried < count && !fingerprint_equal(entities[*at]->id, id); tried++)
        *at = (*at + 1) % count;
    const int64_t likes = row_int(&row, "likes");
    entities[*at]->likes = likes > 0 ? likes : 0; /* it can be less between dropping the counts and rebuilding them */
    entities[*at]->liked |= row_bool(&row, "liked");
    entities[*at]->counted = true;
}

enum status like_read(struct db *db, struct arena *arena, struct fingerprint voter, struct like_entity *const *entities,
                      size_t count)
{
    struct db_array uncounted = db_array_make(arena, DB_FINGERPRINT);
    struct db_array all = db_array_make(arena, DB_FINGERPRINT);
    for (size_t i = 0; i < count; i++) {
        if (!entities[i]->counted)
            db_array_add(&uncounted, db_fingerprint(entities[i]->id));
        if (fingerprint_is_set(voter))
            db_array_add(&all, db_fingerprint(entities[i]->id));
    }
    if (!uncounted.count && !all.count)
        return ST_OK;
    struct db_rows rows = { 0 };
    const struct db_value values[] = { db_array_value(&uncounted), db_fingerprint(voter), db_array_value(&all) };
    const enum status st = uncounted.count
                               ? db_query(db, arena, LIKE_SQL_READ, (struct db_args){ values, COUNT_OF(values) }, &rows)
                               : db_query(db, arena, LIKE_SQL_READ_VOTES, DB_ARGS(values[1], values[2]), &rows);
    for (size_t i = 0, at = 0; st == ST_OK && i < rows.count; i++)
        take_row(db_row_at(&rows, i), entities, count, &at);
    return st;
}

/* As the column entity.host has it, but for its last character. */
static const char *host_backwards(struct arena *arena, struct span host, char last)
{
    host = span_skip(host, span_starts(host, "www.") ? strlen("www.") : 0);
    struct buf text = buf_in(arena);
    for (size_t i = host.len; i > 0 && text.len < UINT8_MAX; i--)
        buf_add_char(&text, host.data[i - 1]);
    buf_add_char(&text, last);
    return buf_text(&text);
}

enum status like_cast(struct db *db, struct arena *arena, const char *site, struct fingerprint voter,
                      struct like_entity *entity)
{
    const char *host = host_backwards(arena, url_split(span_of(entity->url)).host, '.');
    const enum status st = db_number(db, arena, LIKE_SQL_CAST,
                                     DB_ARGS(db_fingerprint(voter), db_fingerprint(entity->id), db_bool(entity->liked),
                                             db_text(host), db_text(entity->url), db_text(site)),
                                     &entity->likes);
    entity->likes = entity->likes > 0 ? entity->likes : 0;
    return st;
}

static void add_host_ranges(struct arena *arena, const struct text_list *origins, struct db_array *firsts,
                            struct db_array *lasts)
{
    if (!origins) {
        db_array_add(firsts, db_text(""));
        db_array_add(lasts, db_text("\x7F"));
    }
    for (size_t i = 0; origins && i < origins->count; i++) {
        const struct span host = url_split(span_of(origins->items[i])).host;
        const bool any_below = span_starts(host, "*.");
        const struct span domain = span_skip(host, any_below ? strlen("*.") : 0);
        db_array_add(firsts, db_text(host_backwards(arena, domain, '.')));
        db_array_add(lasts, db_text(host_backwards(arena, domain, any_below ? '.' + 1 : '.')));
    }
}

enum status like_top(struct db *db, struct arena *arena, const struct like_top_query *query, struct like_ranking *out)
{
    struct db_array firsts = db_array_make(arena, DB_TEXT);
    struct db_array lasts = db_array_make(arena, DB_TEXT);
    add_host_ranges(arena, query->origins, &firsts, &lasts);
    struct db_args args =
        DB_ARGS(db_array_value(&firsts), db_int(query->limit), db_array_value(&lasts), db_time(query->since));
    args.count -= query->since == TIME_NONE;
    struct db_rows rows = { 0 };
    const enum status st =
        db_query(db, arena, query->since == TIME_NONE ? LIKE_SQL_TOP : LIKE_SQL_TOP_SINCE, args, &rows);
    struct like_entity *items = arena_alloc_array(arena, rows.count + 1, sizeof *items);
    for (size_t i = 0; items && i < rows.count; i++) {
        struct db_row row = db_row_at(&rows, i);
        items[i] = (struct like_entity){ .url = row_text(&row, "url"), .likes = row_int(&row, "likes") };
    }
    *out = (struct like_ranking){ items, rows.count };
    return st == ST_OK ? arena_status(arena) : st;
}
