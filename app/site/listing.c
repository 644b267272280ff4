#include "app/site/listing.h"

#include <inttypes.h>

#include "app/http/page_cache.h"
#include "app/http/query.h"
#include "app/site/reader_region.h"
#include "app/store/feeds.h"

struct order {
    struct selection selection;
    bool region_is_inferred;
    listing_renderer *render;
};

enum status listing_read_region(const struct request *req, struct region *out, bool *given)
{
    const char *code = NULL;
    const enum status st = query_text(req->arena, req->query, "region", &code);
    *given = code != NULL;
    return st == ST_OK && code ? region_parse(span_of(code), out) : st;
}

enum status listing_read_view(const struct request *req, struct view *out, bool *region_is_inferred)
{
    const struct site_settings *site = &req->settings->site;
    const char *category = NULL;
    bool region_is_given = false;
    *out = (struct view){ .region = site->region };
    enum status st = listing_read_region(req, &out->region, &region_is_given);
    *region_is_inferred = !region_is_given && req->settings->web.infer_region;
    if (*region_is_inferred)
        out->region = reader_region(req);
    if (st == ST_OK)
        st = query_text(req->arena, req->query, "category", &category);
    if (st == ST_OK && category)
        st = category_parse(site->extra_categories, span_of(category), &out->category);
    return st;
}

static int64_t pages_for(int64_t count, int64_t limit)
{
    return (count + limit - 1) / limit;
}

enum status listing_read_paging(const struct request *req, bool numbered, struct selection *out)
{
    enum status st = query_int(req->arena, req->query, "limit", 1, LIMIT_MAX, &out->limit);
    if (st == ST_OK && numbered)
        st = query_int(req->arena, req->query, "page", 1, pages_for(VIEW_DEPTH, listing_limit(out)), &out->page);
    if (st == ST_OK)
        st = query_text(req->arena, req->query, "cursor", &out->cursor);
    if (st == ST_OK && out->page && out->cursor)
        return status_fail(ST_INVALID, "page and cursor cannot be used together");
    return st;
}

static enum status make_query(const struct selection *selection, struct page_query *out)
{
    *out = (struct page_query){ .view = selection->view, .limit = listing_limit(selection), .after = POSITION_START };
    if (selection->page) {
        out->numbered = true;
        out->offset = (selection->page - 1) * out->limit;
        if (out->limit > VIEW_DEPTH - out->offset)
            out->limit = VIEW_DEPTH - out->offset;
    }
    return selection->cursor ? cursor_read(selection->view, selection->cursor, &out->after) : ST_OK;
}

enum status listing_load_latest(struct request *req, const void *context, struct listing *listing)
{
    (void)context;
    const struct article_page *articles = &listing->articles;
    struct page_query query;
    enum status st = make_query(&listing->selection, &query);
    if (st == ST_OK)
        st = feeds_page(req->stores, req->arena, &query, &listing->articles);
    if (st != ST_OK)
        return st;
    listing->total_pages = pages_for(articles->total, listing_limit(&listing->selection));
    listing->next_cursor = NULL;
    if (articles->more) {
        const struct cursor next = cursor_make(query.view, article_position(&articles->items[articles->count - 1]));
        listing->next_cursor = arena_strdup(req->arena, next.text);
    }
    return arena_status(req->arena);
}

static enum status draft(struct request *req, const void *context)
{
    const struct order *order = context;
    struct listing listing = { .selection = order->selection };
    const enum status st = listing_load_latest(req, NULL, &listing);
    req->cache_control = order->region_is_inferred ? CACHE_PRIVATELY : CACHE_BRIEFLY;
    return st == ST_OK ? order->render(req, &listing) : st;
}

void listing_add_key(struct buf *key, const struct selection *selection)
{
    buf_add_text(key, view_name(selection->view).text);
    buf_add_char(key, ' ');
    buf_add_int(key, listing_limit(selection));
    buf_add_char(key, ' ');
    buf_add_int(key, selection->page);
    buf_add_char(key, ' ');
    buf_add_text(key, selection->cursor);
}

/* Anyone can make up subdivisions, as they can cursors. */
bool listing_is_often_unique(const struct selection *selection)
{
    return selection->cursor || selection->page > 1 || strchr(selection->view.region.code, '-');
}

enum status listing_serve(struct request *req, listing_renderer *render)
{
    struct order order = { .render = render };
    enum status st = listing_read_view(req, &order.selection.view, &order.region_is_inferred);
    if (st == ST_OK)
        st = listing_read_paging(req, true, &order.selection);
    if (st != ST_OK)
        return st;
    struct buf key = buf_in(req->arena);
    buf_add_span(&key, req->path);
    buf_add_text(&key, order.region_is_inferred ? " private " : " public ");
    listing_add_key(&key, &order.selection);
    const struct page_recipe recipe = { buf_span(&key), listing_is_often_unique(&order.selection), draft, &order };
    st = arena_status(req->arena);
    return st == ST_OK ? page_cache_serve(req, &recipe) : st;
}

/* Codes, category names, numbers and cursors hold nothing that needs encoding. */
const char *listing_link_with(const struct request *req, const char *root, const char *path, struct selection selection,
                              bool needs_region, const char *more)
{
    struct buf link = buf_in(req->arena);
    buf_add_text(&link, root);
    buf_add_text(&link, path);
    const size_t query_start = link.len;
    if (needs_region || req->settings->web.infer_region ||
        !text_equal(selection.view.region.code, req->settings->site.region.code))
        buf_printf(&link, "&region=%s", selection.view.region.code);
    if (selection.view.category)
        buf_printf(&link, "&category=%s", selection.view.category);
    if (listing_limit(&selection) != LIMIT_DEFAULT)
        buf_printf(&link, "&limit=%d", (int)selection.limit);
    if (selection.page)
        buf_printf(&link, "&page=%d", (int)selection.page);
    if (selection.cursor)
        buf_printf(&link, "&cursor=%s", selection.cursor);
    buf_add_text(&link, more);
    if (link.len > query_start)
        link.data[query_start] = '?';
    return buf_text(&link);
}

const char *listing_link(const struct request *req, const char *root, const char *path, struct selection selection)
{
    return listing_link_with(req, root, path, selection, false, "");
}

const char *listing_next_link(const struct request *req, const char *root, const char *path,
                              const struct listing *listing)
{
    const struct selection next = { listing->selection.view, listing->selection.limit, .cursor = listing->next_cursor };
    return next.cursor ? listing_link(req, root, path, next) : NULL;
}

const char *listing_article_link(const struct request *req, const char *root, const struct article *article)
{
    return arena_printf(req->arena, "%s/article/%" PRId64, root, article->id);
}
