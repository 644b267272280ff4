#include "app/site/search_form.h"

#include <inttypes.h>

#include "app/core/url.h"
#include "app/core/utf8.h"
#include "app/http/query.h"

enum { LONGEST_TYPED = 300, PLACE_NUMBERS = 7 };

/* Not by query_text(), which refuses what is not clean. */
static const char *read_typed(struct arena *arena, struct span query)
{
    struct buf bytes = buf_in(arena);
    while (query.len) {
        struct span value = span_cut(&query, "&");
        if (span_is(span_cut(&value, "="), "q")) {
            buf_add_char(&bytes, ' ');
            url_add_decoded(&bytes, value, true);
        }
    }
    return utf8_line(arena, buf_span(&bytes), LONGEST_TYPED);
}

/* A date alone stands for its whole day, so as an upper bound it is the next midnight. */
static enum status read_bound(const struct request *req, const char *name, bool is_upper, unix_time *out)
{
    const char *text = NULL;
    const enum status st = query_text(req->arena, req->query, name, &text);
    *out = TIME_NONE;
    if (st != ST_OK || !text)
        return st;
    if (!clock_read_iso(span_of(text), out))
        return status_fail(ST_INVALID, "%s must be a date such as 2026-12-25, or a time such as 2026-12-25T09:30:00Z",
                           name);
    *out += !is_upper ? 0 : strchr(text, ':') ? 1 : DAY;
    *out = *out > 0 ? *out : 1;
    return ST_OK;
}

enum status search_form_read(const struct request *req, struct search_request *out)
{
    static const char *const by_time[] = { "time", "date", "newest" };
    *out = (struct search_request){ .terms.typed = read_typed(req->arena, req->query) };
    int64_t publisher_id = 0;
    const char *sort = NULL;
    enum status st = query_int(req->arena, req->query, "publisher", 1, INT64_MAX, &publisher_id);
    if (st == ST_OK)
        st = read_bound(req, "from", false, &out->from);
    if (st == ST_OK)
        st = read_bound(req, "to", true, &out->before);
    if (st == ST_OK)
        st = query_text(req->arena, req->query, "sort", &sort);
    out->terms.publisher = publisher_id ? arena_printf(req->arena, "%" PRId64, publisher_id) : NULL;
    out->by_relevance = !sort || span_is_fold(span_of(sort), "relevance");
    if (st == ST_OK && !out->by_relevance && !span_in_fold(span_of(sort), by_time, COUNT_OF(by_time)))
        return status_fail(ST_INVALID, "sort must be relevance or time");
    return st == ST_OK ? arena_status(req->arena) : st;
}

const char *search_form_query(struct arena *arena, const struct search_request *search)
{
    struct buf query = buf_in(arena);
    if (search->terms.typed) {
        buf_add_text(&query, "&q=");
        url_add_encoded(&query, span_of(search->terms.typed));
    }
    if (search->terms.publisher)
        buf_printf(&query, "&publisher=%s", search->terms.publisher);
    if (search->from != TIME_NONE) {
        buf_add_text(&query, "&from=");
        clock_add_iso(&query, search->from);
    }
    if (search->before != TIME_NONE) {
        buf_add_text(&query, "&to=");
        clock_add_iso(&query, search->before - 1);
    }
    buf_add_text(&query, search->by_relevance ? "" : "&sort=time");
    return query.len ? buf_text(&query) : "";
}

const char *search_form_link(const struct request *req, const char *root, const char *path,
                             const struct search_request *search, struct selection selection)
{
    /* A search is of every region unless it names one. */
    return listing_link_with(req, root, path, selection, !region_is_all(selection.view.region),
                             search_form_query(req->arena, search));
}

static bool is_in_range(struct position position)
{
    return position.published_at >= 0 && position.published_at <= POSITION_START.published_at;
}

static enum status read_place(struct arena *arena, const char *scope, const char *cursor, struct search_place *out)
{
    struct int_list numbers;
    const enum status st = cursor_unpack(arena, scope, cursor, &numbers);
    if (st != ST_OK || numbers.count != PLACE_NUMBERS)
        return st == ST_OK ? cursor_refuse() : st;
    const int64_t *n = numbers.items;
    *out = (struct search_place){ { n[0], n[3] }, { n[1], n[4] }, { { n[2], n[5] }, n[6] } };
    return is_in_range(out->after) && is_in_range(out->floor) ? ST_OK : cursor_refuse();
}

static const char *place_cursor(struct arena *arena, const char *scope, const struct search_place *place)
{
    const int64_t numbers[PLACE_NUMBERS] = {
        place->after.published_at, place->floor.published_at, place->last.position.published_at,
        place->after.id,           place->floor.id,           place->last.position.id,
        place->last.score,
    };
    return cursor_pack(arena, scope, (struct int_list){ numbers, PLACE_NUMBERS });
}

enum status search_form_load(struct request *req, const void *context, struct listing *listing)
{
    const struct selection *selection = &listing->selection;
    struct search_request search = *(const struct search_request *)context;
    search.terms.region = region_is_all(selection->view.region) ? NULL : selection->view.region.code;
    search.terms.category = selection->view.category;
    search.limit = listing_limit(selection);
    const char *scope = arena_printf(req->arena, "%s%s", view_name(selection->view).text,
                                     span_of(search_form_query(req->arena, &search)).data);

    struct search_page found;
    enum status st = selection->cursor ? read_place(req->arena, scope, selection->cursor, &search.place) : ST_OK;
    if (st == ST_OK)
        st = search_page(req->stores, req->arena, &search, &found);
    if (st != ST_OK)
        return st;
    listing->articles = found.articles;
    listing->next_cursor = found.articles.more ? place_cursor(req->arena, scope, &found.next) : NULL;
    return arena_status(req->arena);
}
