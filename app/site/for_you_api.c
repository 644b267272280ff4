/* /for-you */
#include "app/core/json.h"
#include "app/http/page_cache.h"
#include "app/site/article_json.h"
#include "app/site/mix.h"
#include "app/site/site.h"

static enum status draft(struct request *req, const void *context)
{
    struct mix mix = *(const struct mix *)context;
    const enum status st = mix_load(req, &mix, true);
    if (st != ST_OK)
        return st;
    const struct catalogue *words = visitor_language(req);
    struct buf *out = &req->body;
    req->content_type = TYPE_JSON;
    req->cache_control = CACHE_PERSONALLY;
    buf_reserve(out, mix.listing.articles.count * KIB);
    buf_add_text(out, "{\"articles\":[");
    for (size_t i = 0; i < mix.listing.articles.count; i++) {
        buf_add_text(out, i ? ",{" : "{");
        article_json_add_members(out, req->settings, &mix.listing.articles.items[i]);
        buf_add_text(out, ",\"reason\":{\"kind\":");
        json_add_string(out, mix.reasons[i].kind);
        buf_add_text(out, ",\"subject\":");
        json_add_string(out, mix.reasons[i].subject);
        buf_add_text(out, ",\"text\":");
        json_add_string(out, mix_explain(req->arena, words, &mix.reasons[i]));
        buf_add_text(out, "}}");
    }
    buf_add_text(out, "],\"next_cursor\":");
    json_add_string(out, mix.listing.next_cursor);
    buf_add_text(out, mix.fallback ? ",\"personalized\":false,\"fallback\":" : ",\"personalized\":true,\"fallback\":");
    json_add_string(out, mix.fallback);
    buf_add_text(out, "}\n");
    return buf_status(out);
}

enum status for_you_api(struct request *req)
{
    struct mix mix = { 0 };
    struct selection *selection = &mix.listing.selection;
    enum status st = listing_read_view(req, &selection->view, &(bool){ false });
    if (st == ST_OK)
        st = listing_read_paging(req, false, selection);
    if (st == ST_OK)
        st = mix_begin(req, &mix);
    if (st != ST_OK || !mix.fallback)
        return st == ST_OK ? draft(req, &mix) : st;

    struct buf key = buf_in(req->arena);
    buf_printf(&key, "/for-you %s %s ", mix.fallback, visitor_language(req)->language);
    listing_add_key(&key, selection);
    const struct page_recipe recipe = { buf_span(&key), listing_is_often_unique(selection), draft, &mix };
    return key.status == ST_OK ? page_cache_serve(req, &recipe) : buf_status(&key);
}
