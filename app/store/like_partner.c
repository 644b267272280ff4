#include "app/store/like_partner.h"

#include "app/core/url.h"
#include "like_queries.h"

enum status like_partners_load(struct db *db, struct arena *arena, struct like_partners *out)
{
    struct db_rows rows = { 0 };
    const enum status st = db_query(db, arena, LIKE_SQL_PARTNERS, DB_NO_ARGS, &rows);
    struct like_partner *items = arena_alloc_array(arena, rows.count + 1, sizeof *items);
    for (size_t i = 0; items && i < rows.count; i++) {
        struct db_row row = db_row_at(&rows, i);
        items[i] = (struct like_partner){ row_text(&row, "name"), row_text(&row, "secret"),
                                          row_texts(&row, "origins", arena) };
    }
    *out = (struct like_partners){ items, rows.count };
    return st == ST_OK ? arena_status(arena) : st;
}

enum status like_partner_save(struct db *db, struct arena *arena, const char *site, const struct like_partner *partner)
{
    return db_run(
        db, arena, LIKE_SQL_PARTNER_SAVE,
        DB_ARGS(db_text(partner->name), db_text(partner->secret), db_texts(arena, partner->origins), db_text(site)));
}

const struct like_partner *like_partner_named(struct like_partners partners, struct span name)
{
    for (size_t i = 0; i < partners.count; i++)
        if (span_is(name, partners.items[i].name))
            return &partners.items[i];
    return NULL;
}

static bool origin_matches(const char *pattern, struct span origin)
{
    const char *star = strchr(pattern, '*');
    if (!star)
        return span_is(origin, pattern);
    const size_t scheme_len = (size_t)(star - pattern);
    const struct span rest = span_skip(origin, scheme_len);
    return origin.len > scheme_len && memcmp(origin.data, pattern, scheme_len) == 0 &&
           !memchr(rest.data, '/', rest.len) && (span_ends_fold(rest, star + 1) || span_is(rest, star + 2));
}

bool like_partner_has_origin(const struct like_partner *partner, struct span origin)
{
    for (size_t i = 0; i < partner->origins.count; i++)
        if (origin_matches(partner->origins.items[i], origin))
            return true;
    return false;
}

const char *like_origin_of(struct arena *arena, const char *url)
{
    const struct url given = url_split(span_of(url));
    if (!given.authority.data || given.userinfo.data)
        return NULL;
    const char *star = span_starts(given.host, "*.") ? "*." : "";
    const struct span authority = span_skip(given.authority, strlen(star));
    const char *plain = arena_printf(arena, "%.*s://%.*s", SPAN_ARG(given.scheme), SPAN_ARG(authority));
    const struct url normal = url_split(span_of(url_normalize(arena, plain)));
    if (!normal.authority.data)
        return NULL;
    return arena_printf(arena, "%.*s://%s%.*s", SPAN_ARG(normal.scheme), star, SPAN_ARG(normal.authority));
}
