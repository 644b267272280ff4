/* /search, and the RSS forms of a search and of a publisher. */
#include <inttypes.h>

#include "app/http/page_cache.h"
#include "app/site/feed_forms.h"
#include "app/site/search_form.h"
#include "app/site/site.h"
#include "app/site/visitor.h"
#include "app/store/site_look.h"

struct search_order {
    struct search_request search;
    struct selection selection;
    bool region_is_inferred;
    enum status (*render)(struct request *req, const struct search_order *order, const struct listing *listing);
};

static enum status draft(struct request *req, const void *context)
{
    const struct search_order *order = context;
    struct listing listing = { .selection = order->selection };
    const enum status st = search_form_load(req, &order->search, &listing);
    req->cache_control = order->region_is_inferred ? CACHE_PRIVATELY : CACHE_BRIEFLY;
    return st == ST_OK ? order->render(req, order, &listing) : st;
}

static enum status serve(struct request *req, const struct search_order *order)
{
    struct buf key = buf_in(req->arena);
    buf_add_span(&key, req->path);
    buf_add_text(&key, search_form_query(req->arena, &order->search));
    buf_add_text(&key, order->region_is_inferred ? " private " : " public ");
    listing_add_key(&key, &order->selection);
    const enum status st = arena_status(req->arena);
    return st == ST_OK ? page_cache_serve(req, &(struct page_recipe){ buf_span(&key), true, draft, order }) : st;
}

static enum status read_order(const struct request *req, struct search_order *out)
{
    enum status st = search_form_read(req, &out->search);
    if (st == ST_OK)
        st = listing_read_view(req, &out->selection.view, &out->region_is_inferred);
    return st == ST_OK ? listing_read_paging(req, false, &out->selection) : st;
}

static enum status render_json(struct request *req, const struct search_order *order, const struct listing *listing)
{
    (void)order;
    return feed_form_api(req, listing);
}

enum status search_api(struct request *req)
{
    struct search_order order = { .render = render_json };
    const enum status st = read_order(req, &order);
    return st == ST_OK ? serve(req, &order) : st;
}

static enum status render_search_rss(struct request *req, const struct search_order *order,
                                     const struct listing *listing)
{
    const char *root = req->settings->site.url;
    const struct selection first = { .view = order->selection.view };
    const struct selection next = { first.view, order->selection.limit, .cursor = listing->next_cursor };
    const char *name =
        wording_view(req->arena, visitor_default_language(req), first.view, site_look_current(req->stores)->name);
    const struct feed_heading channel = {
        .title = order->search.terms.typed && name
                     ? arena_printf(req->arena, "%s · %s", order->search.terms.typed, name)
                     : name,
        .self = search_form_link(req, root, "/search.rss", &order->search, order->selection),
        .next = next.cursor ? search_form_link(req, root, "/search.rss", &order->search, next) : NULL,
        .home = search_form_link(req, root, "/results", &order->search, first),
    };
    return feed_form_rss(req, &channel, &listing->articles);
}

enum status search_rss(struct request *req)
{
    struct search_order order = { .render = render_search_rss };
    const enum status st = read_order(req, &order);
    order.search.by_relevance = false; /* a feed reader looks only for what is new */
    return st == ST_OK ? serve(req, &order) : st;
}

static enum status render_publisher_rss(struct request *req, const struct search_order *order,
                                        const struct listing *listing)
{
    const struct named_publisher *publisher = NULL;
    size_t count = 0;
    const enum status st = profile_name_publishers(
        req->stores->primary, req->arena, (struct text_list){ &order->search.terms.publisher, 1 }, &publisher, &count);
    if (st != ST_OK || !count)
        return st == ST_OK ? status_fail(ST_NOT_FOUND, "there is no publisher %" PRId64, req->path_id) : st;
    const char *home = arena_printf(req->arena, "%s/publisher/%" PRId64, req->settings->site.url, req->path_id);
    const char *self = home ? arena_printf(req->arena, "%s.rss", home) : NULL;
    const struct feed_heading channel = {
        .title = arena_printf(req->arena, "%s · %s", publisher->name, site_look_current(req->stores)->name),
        .self = self,
        .next =
            self && listing->next_cursor ? arena_printf(req->arena, "%s?cursor=%s", self, listing->next_cursor) : NULL,
        .home = home,
    };
    return feed_form_rss(req, &channel, &listing->articles);
}

enum status publisher_rss(struct request *req)
{
    struct search_order order = {
        .search = { .terms.publisher = arena_printf(req->arena, "%" PRId64, req->path_id),
                    .from = TIME_NONE,
                    .before = TIME_NONE },
        .selection.view.region = REGION_ALL,
        .render = render_publisher_rss,
    };
    const enum status st = listing_read_paging(req, false, &order.selection);
    return st == ST_OK ? serve(req, &order) : st;
}
