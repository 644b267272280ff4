/* /feed */
#include "app/core/json.h"
#include "app/site/article_json.h"
#include "app/site/feed_forms.h"
#include "app/site/site.h"

enum status feed_form_api(struct request *req, const struct listing *listing)
{
    struct buf *out = &req->body;
    req->content_type = TYPE_JSON;
    buf_add_text(out, "{\"articles\":");
    article_json_add_list(out, req->settings, listing->articles.items, listing->articles.count);
    buf_add_text(out, ",\"next_cursor\":");
    json_add_string(out, listing->next_cursor);
    if (listing->selection.page) {
        buf_add_text(out, ",\"current_page\":");
        buf_add_int(out, listing->selection.page);
        buf_add_text(out, ",\"total_pages\":");
        buf_add_int(out, listing->total_pages);
    }
    buf_add_text(out, "}\n");
    return buf_status(out);
}

enum status feed_api(struct request *req)
{
    return listing_serve(req, feed_form_api);
}
