#include "app/store/takedown.h"

#include <inttypes.h>

#include "app/core/domain.h"
#include "app/core/typed.h"
#include "app/core/url.h"
#include "app/store/intake.h"

enum { SWEEP_STEP = 5000, LONGEST_DOMAIN = 500 };

enum status takedown_article(struct db *db, struct arena *arena, const struct takedown_target *target, int64_t *removed)
{
    const struct db_value key =
        target->url ? db_fingerprint(intake_page_key(arena, target->url)) : db_null(DB_FINGERPRINT);
    *removed = 0;
    enum status st =
        db_number(db, arena, SQL_TAKEDOWN_FIND, DB_ARGS(db_id(target->id), key, db_id(target->by_publisher)), removed);
    struct db_row row;
    if (st == ST_OK || st == ST_NOT_FOUND)
        st = db_one(db, arena, SQL_TAKEDOWN_BURY, DB_ARGS(db_id(*removed ? *removed : target->id), key), &row);
    if (st == ST_OK && !*removed)
        *removed = row_int(&row, "pruned_id");
    return st;
}

enum status takedown_read_domain(struct arena *arena, const char *typed, const char **out)
{
    struct span text = span_trim(span_of(typed));
    text = span_starts(text, "*.") ? span_skip(text, 2) : text;
    const char *url = typed_url(arena, span_dup(arena, text));
    if (!url || strlen(url) > LONGEST_DOMAIN)
        return status_fail(ST_INVALID, "\"%.100s\" is not a domain such as example.org", typed);
    struct url parts = url_split(span_of(url));
    parts.host = span_starts(parts.host, "www.") ? span_skip(parts.host, strlen("www.")) : parts.host;
    parts.host.len -= span_ends_fold(parts.host, ".");
    if (domain_is_public_suffix(span_dup(arena, parts.host)))
        return status_fail(ST_INVALID, "%.*s is shared by many owners; name one of them", SPAN_ARG(parts.host));

    struct span rest = span_skip(parts.path, 1);
    const struct span writer = span_cut(&rest, "/");
    if (rest.len || parts.query.len || (writer.len && !span_find(span_of(domain_of_outlet(arena, url)), "/")))
        return status_fail(ST_INVALID, "\"%.100s\" is a page; for its whole domain, give %.*s", typed,
                           SPAN_ARG(parts.host));
    *out = span_dup_lower(
        arena, span_of(arena_printf(arena, "%.*s%s%.*s%s%.*s", SPAN_ARG(parts.host), parts.port.len ? ":" : "",
                                    (int)parts.port.len, parts.port.len ? parts.port.data : "", writer.len ? "/" : "",
                                    SPAN_ARG(writer))));
    return arena_status(arena);
}

enum status takedown_block(struct db *db, struct arena *arena, const char *domain, const char *reason, int64_t *paused)
{
    return db_number(db, arena, SQL_TAKEDOWN_BLOCK, DB_ARGS(db_text(domain), db_text(reason)), paused);
}

enum status takedown_sweep(struct db *db, struct arena *arena, int64_t *removed)
{
    struct db_row row;
    enum status st = db_one(db, arena, SQL_TAKEDOWN_NEXT_SWEEP, DB_NO_ARGS, &row);
    *removed = 0;
    if (st == ST_OK)
        st = db_number(db, arena, SQL_TAKEDOWN_SWEEP, DB_ARGS(db_text(row_text(&row, "domain")), db_int(SWEEP_STEP)),
                       removed);
    return st == ST_CONFLICT ? ST_OK : st; /* the next step tries again */
}

enum status takedown_lift(struct db *db, struct arena *arena, const char *domain)
{
    const enum status st = db_one(db, arena, SQL_TAKEDOWN_LIFT, DB_ARGS(db_text(domain)), &(struct db_row){ 0 });
    return st == ST_NOT_FOUND ? status_fail(st, "%s is not blocked", domain) : st;
}

enum status takedown_list(struct db *db, struct arena *arena, const struct blocked_domain **out, size_t *count)
{
    struct db_rows rows;
    const enum status st = db_query(db, arena, SQL_TAKEDOWN_LIST, DB_NO_ARGS, &rows);
    if (st != ST_OK)
        return st;
    struct blocked_domain *domains = arena_alloc_array(arena, rows.count, sizeof *domains);
    for (size_t i = 0; domains && i < rows.count; i++) {
        struct db_row row = db_row_at(&rows, i);
        domains[i] =
            (struct blocked_domain){ row_text(&row, "domain"), row_text(&row, "reason"), row_time(&row, "created_at"),
                                     row_int(&row, "removed"), row_bool(&row, "sweeping") };
    }
    *out = domains;
    *count = rows.count;
    return arena_status(arena);
}

enum status takedown_find_blocked(struct db *db, struct arena *arena, struct text_list urls, struct int_list *out)
{
    struct db_row row;
    const enum status st = db_one(db, arena, SQL_TAKEDOWN_BLOCKED, DB_ARGS(db_texts(arena, urls)), &row);
    if (st != ST_OK)
        return st;
    *out = row_ints(&row, "blocked", arena);
    return arena_status(arena);
}

enum status takedown_limit(struct db *db, struct arena *arena, int64_t publisher_id, const char *wanted,
                           struct text_limit *out)
{
    static const char *const limits[] = { "headlines", "short", "full" };
    if (wanted && !span_in_fold(span_of(wanted), limits, COUNT_OF(limits)))
        return status_fail(ST_INVALID, "the limit is headlines, short or full, not \"%.40s\"", wanted);
    const struct db_value limit = db_text(wanted ? span_dup_lower(arena, span_of(wanted)) : NULL);
    struct db_row row;
    const enum status st = publisher_id
                               ? db_one(db, arena, SQL_LIMIT_PUBLISHER, DB_ARGS(db_id(publisher_id), limit), &row)
                               : db_one(db, arena, SQL_LIMIT_SITE, DB_ARGS(limit), &row);
    if (st == ST_OK)
        *out = (struct text_limit){ row_text(&row, publisher_id ? "own_limit" : "shows"), row_text(&row, "shows") };
    return st == ST_NOT_FOUND ? status_fail(st, "there is no publisher %" PRId64, publisher_id) : st;
}
