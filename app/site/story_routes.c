/* /stories and /stories/{id} */
#include "app/site/story_routes.h"

#include "app/core/json.h"
#include "app/http/page_cache.h"
#include "app/http/query.h"
#include "app/site/listing.h"
#include "app/site/story_cursor.h"
#include "app/site/story_json.h"

struct order {
    struct story_query query;
    const char *cursor;
    bool region_is_inferred;
};

static enum status read_sort(const struct request *req, enum story_order *out)
{
    const char *sort = NULL;
    const enum status st = query_text(req->arena, req->query, "sort", &sort);
    *out = span_is_fold(span_of(sort), "trending") ? STORY_TRENDING : STORY_TOP;
    if (st == ST_OK && sort && *out == STORY_TOP && !span_is_fold(span_of(sort), "top"))
        return status_fail(ST_INVALID, "sort must be top or trending");
    return st;
}

static enum status read_order(const struct request *req, struct order *out)
{
    *out = (struct order){ .query.limit = LIMIT_DEFAULT };
    enum status st = listing_read_view(req, &out->query.view, &out->region_is_inferred);
    if (st == ST_OK)
        st = read_sort(req, &out->query.order);
    if (st == ST_OK)
        st = query_int(req->arena, req->query, "limit", 1, LIMIT_MAX, &out->query.limit);
    if (st == ST_OK)
        st = query_text(req->arena, req->query, "cursor", &out->cursor);
    return st == ST_OK && out->cursor ? story_cursor_read(out->cursor, &out->query) : st;
}

static enum status draft_list(struct request *req, const void *context)
{
    const struct order *order = context;
    struct story_page page;
    const enum status st = story_page(req->stores, req->arena, &order->query, &page);
    if (st == ST_NOT_FOUND)
        req->status = HTTP_GONE;
    if (st != ST_OK)
        return st;
    struct buf *out = &req->body;
    req->content_type = TYPE_JSON;
    req->cache_control = order->region_is_inferred ? CACHE_PRIVATELY : CACHE_BRIEFLY;
    buf_add_text(out, "{\"stories\":[");
    for (size_t i = 0; i < page.count; i++) {
        buf_add_text(out, i ? "," : "");
        story_json_add(out, req->settings, &page.items[i]);
    }
    buf_add_text(out, "],\"next_cursor\":");
    json_add_string(out, story_cursor_make(req->arena, &order->query, &page));
    buf_add_text(out, "}\n");
    return req->arena->failed ? arena_status(req->arena) : buf_status(out);
}

static enum status list_stories(struct request *req)
{
    struct order order;
    enum status st = read_order(req, &order);
    if (st != ST_OK)
        return st;
    const struct story_query *query = &order.query;
    const char *key =
        arena_printf(req->arena, "/stories %d %s %d %d %s", order.region_is_inferred, view_name(query->view).text,
                     (int)query->order, (int)query->limit, order.cursor ? order.cursor : "");
    const bool often_unique = order.cursor || strchr(query->view.region.code, '-');
    st = arena_status(req->arena);
    return st == ST_OK ? page_cache_serve(req, &(struct page_recipe){ span_of(key), often_unique, draft_list, &order })
                       : st;
}

static enum status draft_coverage(struct request *req, const void *context)
{
    const int64_t *id = context;
    struct story_coverage coverage;
    const enum status st = story_coverage(req->stores, req->arena, *id, &coverage);
    if (st != ST_OK)
        return st;
    req->content_type = TYPE_JSON;
    req->cache_control = CACHE_BRIEFLY;
    story_json_add_coverage(&req->body, req->settings, &coverage);
    buf_add_char(&req->body, '\n');
    return buf_status(&req->body);
}

static enum status show_story(struct request *req)
{
    return page_cache_serve(req, &(struct page_recipe){ req->path, true, draft_coverage, &req->path_id });
}

/* clang-format off */
const struct route story_routes[] = {
    { HTTP_GET, "/stories",      list_stories, ACCESS_ANY_ORIGIN },
    { HTTP_GET, "/stories/{id}", show_story,   ACCESS_ANY_ORIGIN },
    { 0 },
};
/* clang-format on */
