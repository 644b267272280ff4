/* /latest, and /: the newest articles of a view. */
#include "app/site/card.h"
#include "app/site/listing.h"
#include "app/site/menu.h"
#include "app/site/page.h"
#include "app/site/site.h"

#define LATEST "/latest"

static const char *view_link(const struct request *req, const char *path, struct view view)
{
    return listing_link(req, req->base_path, path, (struct selection){ .view = view });
}

static void add_head(struct safe_html *head, const struct request *req, const struct listing *listing)
{
    const struct view view = listing->selection.view;
    /* clang-format off */
    safe_html_add(head, TEMPLATE_LATEST_HEAD_HTML, SLOTS(
        slot_text("title", listing_title(req, view)),
        slot_url("canonical", listing_link(req, req->settings->site.url, LATEST, listing->selection)),
        slot_url("rss", view_link(req, "/feed.rss", view)),
        slot_url("atom", view_link(req, "/feed.atom", view)),
        slot_url("json", view_link(req, "/feed.json", view))));
    /* clang-format on */
}

static void add_content(struct safe_html *content, const struct request *req, const struct listing *listing,
                        const struct safe_html *topics)
{
    const struct view view = listing->selection.view;
    const bool regional = !region_is_all(view.region);
    const bool older = listing->selection.cursor || listing->selection.page > 1;
    struct safe_html cards = safe_html_make(req->arena);
    for (size_t i = 0; i < listing->articles.count; i++)
        card_add(&cards, req, view, &listing->articles.items[i]);
    /* clang-format off */
    safe_html_add(content, TEMPLATE_LATEST_HTML, SLOTS(
        slot_html("topics", topics),
        slot_html("cards", &cards),
        slot_text("category", listing_category_name(req->arena, view.category)),
        slot_text("region", regional ? region_name(req->arena, view.region) : NULL),
        slot_flag("narrowed", regional || view.category),
        slot_url("newest", older ? view_link(req, LATEST, view) : NULL),
        slot_url("next", listing_next_link(req, req->base_path, LATEST, listing)),
        slot_url("every_topic", view_link(req, LATEST, (struct view){ .region = view.region })),
        slot_url("every_region", view_link(req, LATEST, (struct view){ REGION_ALL, view.category })),
        slot_url("rss", view_link(req, "/feed.rss", view))));
    /* clang-format on */
}

static enum status render(struct request *req, const struct listing *listing)
{
    const struct view view = listing->selection.view;
    struct safe_html regions = safe_html_make(req->arena);
    struct safe_html topics = safe_html_make(req->arena);
    enum status st = menu_add_regions(&regions, req, LATEST, view);
    if (st == ST_OK)
        st = menu_add_categories(&topics, req, LATEST, view);
    if (st != ST_OK)
        return st;

    struct safe_html head = safe_html_make(req->arena);
    struct safe_html picker = safe_html_make(req->arena);
    struct safe_html content = safe_html_make(req->arena);
    const char *choose =
        req->settings->web.infer_region ? view_link(req, "/region", (struct view){ .region = view.region }) : NULL;
    add_head(&head, req, listing);
    safe_html_add(&picker, TEMPLATE_REGION_PICKER_HTML,
                  SLOTS(slot_text("current", region_name(req->arena, view.region)), slot_html("items", &regions),
                        slot_url("choose", choose)));
    add_content(&content, req, listing, &topics);
    return page_render(req, &(struct page){ listing_title(req, view), &head, &picker, &content });
}

enum status page_latest(struct request *req)
{
    return listing_serve(req, render);
}
