/* /latest: the newest articles of a view. */
#include "app/site/page_latest.h"

#include "app/site/site.h"

enum status page_latest_add(struct page *page, const void *context)
{
    struct safe_html cards = page_part(page);
    struct listing rest = { .selection = page->selection };
    const enum status st = page_list_load(page, listing_load_latest, context, &cards, &rest.next_cursor);
    if (st == ST_OK)
        page_list_add_view(page, "latest", &cards,
                           listing_next_link(page->req, page->req->base_path, "/latest", &rest));
    return st;
}

enum status page_latest(struct request *req)
{
    struct page page;
    const enum status st = page_open_view(req, "/latest", &page);
    return st == ST_OK ? page_serve(&page, NULL, page_latest_add, NULL) : st;
}
