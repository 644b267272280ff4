#include "app/site/listing.h"

#include <inttypes.h>

#include "app/http/query.h"

static enum status read_view(const struct request *req, struct view *out)
{
    const struct site_settings *site = &req->settings->site;
    const char *region = NULL;
    const char *category = NULL;
    *out = (struct view){ .region = site->region };
    enum status st = query_text(req->arena, req->query, "region", &region);
    if (st == ST_OK && region)
        st = region_parse(span_of(region), &out->region);
    if (st == ST_OK)
        st = query_text(req->arena, req->query, "category", &category);
    if (st == ST_OK && category)
        st = category_parse(site->extra_categories, span_of(category), &out->category);
    return st;
}

static int64_t limit_of(const struct selection *selection)
{
    return selection->limit ? selection->limit : LIMIT_DEFAULT;
}

static int64_t pages_for(int64_t count, int64_t limit)
{
    return (count + limit - 1) / limit;
}

static enum status read_selection(const struct request *req, struct selection *out)
{
    enum status st = read_view(req, &out->view);
    if (st == ST_OK)
        st = query_int(req->arena, req->query, "limit", 1, LIMIT_MAX, &out->limit);
    if (st == ST_OK)
        st = query_int(req->arena, req->query, "page", 1, pages_for(VIEW_DEPTH, limit_of(out)), &out->page);
    if (st == ST_OK)
        st = query_text(req->arena, req->query, "cursor", &out->cursor);
    if (st == ST_OK && out->page && out->cursor)
        return status_fail(ST_INVALID, "page and cursor cannot be used together");
    return st;
}

static enum status load_numbered(const struct request *req, struct listing *listing)
{
    const int64_t limit = limit_of(&listing->selection);
    const int64_t offset = (listing->selection.page - 1) * limit;
    const int64_t left = VIEW_DEPTH - offset;
    int64_t count = 0;
    const enum status st = article_page_at(req->db, req->arena, listing->selection.view, offset,
                                           left < limit ? left : limit, &listing->articles, &count);
    listing->total_pages = pages_for(count, limit);
    return st;
}

static enum status load_after_cursor(const struct request *req, struct listing *listing)
{
    const struct selection *selection = &listing->selection;
    struct position after = POSITION_START;
    const enum status st = selection->cursor ? cursor_read(selection->view, selection->cursor, &after) : ST_OK;
    if (st != ST_OK)
        return st;
    return article_page_after(req->db, req->arena, selection->view, after, limit_of(selection), &listing->articles);
}

enum status listing_load(struct request *req, struct listing *out)
{
    *out = (struct listing){ 0 };
    enum status st = read_selection(req, &out->selection);
    if (st == ST_OK)
        st = out->selection.page ? load_numbered(req, out) : load_after_cursor(req, out);
    if (st != ST_OK)
        return st;
    if (out->articles.more) {
        const struct article *last = &out->articles.items[out->articles.count - 1];
        const struct cursor next = cursor_make(out->selection.view, article_position(last));
        out->next_cursor = arena_strdup(req->arena, next.text);
    }
    req->cache_control = CACHE_BRIEFLY;
    return arena_status(req->arena);
}

/* Codes, category names, numbers and cursors hold nothing that needs encoding. */
const char *listing_link(const struct request *req, const char *root, const char *path, struct selection selection)
{
    struct buf link = buf_in(req->arena);
    buf_add_text(&link, root);
    buf_add_text(&link, path);
    const size_t query_start = link.len;
    if (!text_equal(selection.view.region.code, req->settings->site.region.code))
        buf_printf(&link, "&region=%s", selection.view.region.code);
    if (selection.view.category)
        buf_printf(&link, "&category=%s", selection.view.category);
    if (limit_of(&selection) != LIMIT_DEFAULT)
        buf_printf(&link, "&limit=%d", (int)selection.limit);
    if (selection.page)
        buf_printf(&link, "&page=%d", (int)selection.page);
    if (selection.cursor)
        buf_printf(&link, "&cursor=%s", selection.cursor);
    if (link.len > query_start)
        link.data[query_start] = '?';
    return buf_text(&link);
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

const char *listing_category_name(struct arena *arena, const char *category)
{
    char *name = arena_strdup(arena, category);
    for (char *c = name; c && *c; c++)
        *c = (char)(*c == '-' ? ' ' : c == name ? ascii_upper(*c) : *c);
    return name;
}

const char *listing_title(const struct request *req, struct view view)
{
    const char *const parts[] = {
        listing_category_name(req->arena, view.category),
        region_is_all(view.region) ? NULL : region_name(req->arena, view.region),
        req->settings->site.name,
    };
    struct buf title = buf_in(req->arena);
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (parts[i])
            buf_printf(&title, "%s%s", title.len ? " · " : "", parts[i]);
    return buf_text(&title);
}
