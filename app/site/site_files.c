/* The small files that depend on the operator's settings: robots.txt, the sitemap, the manifest, colour and logo. */
#include <inttypes.h>

#include "app/core/colour.h"
#include "app/core/json.h"
#include "app/http/page_cache.h"
#include "app/site/page.h"
#include "app/site/site.h"
#include "app/store/feeds.h"
#include "app/store/story.h"

#define CACHE_FOR_AN_HOUR "public, max-age=3600" /* pages link to these with what they hold in the query */

#define LIGHT_PAPER 0xF1EEE7U /* the darkest that site.css puts the colour on, and in the dark the lightest */
#define DARK_PAPER 0x272625U

enum { SITEMAP_STORIES = 100 };

enum status file_robots(struct request *req)
{
    static const char *const closed[] = { "admin",   "api/",   "article/", "my/",     "profile",
                                          "results", "search", "for-you",  "*cursor=" };
    req->content_type = "text/plain; charset=utf-8";
    req->cache_control = CACHE_FOR_AN_HOUR;
    buf_add_text(&req->body, "User-agent: *\n");
    for (size_t i = 0; i < COUNT_OF(closed); i++)
        buf_printf(&req->body, "Disallow: %s/%s\n", req->base_path, closed[i]);
    buf_printf(&req->body, "\nSitemap: %s/sitemap.xml\n", req->settings->site.url);
    return buf_status(&req->body);
}

static void add_location(struct safe_html *urls, const char *url, const char *changed_at)
{
    safe_html_add(urls, TEMPLATE_SITEMAP_URL_XML, SLOTS(slot_url("url", url), slot_text("changed_at", changed_at)));
}

static enum status draft_sitemap(struct request *req, const void *context)
{
    const char *root = req->settings->site.url;
    struct text_list views;
    struct story_page stories;
    (void)context;
    enum status st = story_page(req->stores, req->arena,
                                &(struct story_query){ .view.region = REGION_ALL, .limit = SITEMAP_STORIES }, &stories);
    if (st == ST_OK)
        st = feeds_views(req->stores, &views);
    if (st != ST_OK)
        return st;
    struct safe_html urls = safe_html_make(req->arena);
    add_location(&urls, arena_printf(req->arena, "%s/about", root), NULL);
    for (size_t i = 0; i < views.count; i++)
        add_location(&urls, listing_link(req, root, "/", (struct selection){ .view = view_named(views.items[i]) }),
                     NULL);
    for (size_t i = 0; i < stories.count; i++)
        if (stories.items[i].article_count > 1)
            add_location(&urls, arena_printf(req->arena, "%s/story/%" PRId64, root, stories.items[i].id),
                         clock_iso(req->arena, stories.items[i].latest_at));
    req->content_type = "application/xml; charset=utf-8";
    req->cache_control = CACHE_BRIEFLY;
    return template_render(&req->body, TEMPLATE_SITEMAP_XML, SLOTS(slot_html("urls", &urls)));
}

enum status file_sitemap(struct request *req)
{
    return page_cache_serve(req, &(struct page_recipe){ req->path, false, draft_sitemap, NULL });
}

static void put_icon(struct json_doc *doc, struct json_object *icons, const char *link, const char *sizes)
{
    struct json_object *icon = json_put_object(doc, icons, NULL);
    json_put_text(doc, icon, "src", link);
    json_put_text(doc, icon, "sizes", sizes);
}

enum status file_manifest(struct request *req)
{
    const struct site_look *look = site_look_current(req->stores);
    struct json_doc doc = json_start();
    json_put_text(&doc, doc.root, "name", look->name);
    json_put_text(&doc, doc.root, "description", catalogue_text(visitor_default_language(req), "description"));
    json_put_text(&doc, doc.root, "start_url", "./");
    json_put_text(&doc, doc.root, "display", "standalone");
    json_put_text(&doc, doc.root, "background_color", "#fcfbf8");
    json_put_text(&doc, doc.root, "theme_color", "#fcfbf8");
    struct json_object *icons = json_put_array(&doc, doc.root, "icons");
    if (look->logo_tag) {
        put_icon(&doc, icons, arena_printf(req->arena, "logo?%s", look->logo_tag), "any");
    } else {
        put_icon(&doc, icons, "assets/icon-192.png", "192x192");
        put_icon(&doc, icons, "assets/icon-512.png", "512x512");
    }
    req->content_type = "application/manifest+json";
    req->cache_control = CACHE_BRIEFLY;
    return json_finish(&doc, &req->body);
}

/* The colour is used for text, so it is made as much darker, or lighter, as reading it needs. */
enum status file_theme(struct request *req)
{
    const char *colour = site_look_current(req->stores)->colour;
    req->content_type = "text/css; charset=utf-8";
    req->cache_control = colour && span_is(req->query, colour + 1) ? CACHE_FOR_AN_HOUR : CACHE_BRIEFLY;
    if (colour)
        buf_printf(&req->body,
                   ":root { --accent: #%06x; }\n@media (prefers-color-scheme: dark) { :root { --accent: #%06x; } }\n",
                   colour_readable_on(colour_read(colour), LIGHT_PAPER),
                   colour_readable_on(colour_read(colour), DARK_PAPER));
    return buf_status(&req->body);
}

enum status file_logo(struct request *req)
{
    struct span bytes;
    const enum status st = site_look_logo(req->stores->primary, req->arena, &bytes, &req->content_type);
    if (st != ST_OK)
        return st;
    buf_add_span(&req->body, bytes);
    req->cache_control = CACHE_FOR_AN_HOUR;
    /* An SVG that is opened by itself could otherwise run scripts as this site. */
    return request_add_header(req, "Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'; sandbox");
}

/* Pages name their icon. This is for feed readers, and for a browser that shows JSON or a feed. */
enum status file_favicon(struct request *req)
{
    const char *logo_tag = site_look_current(req->stores)->logo_tag;
    const char *icon = logo_tag ? arena_printf(req->arena, "%s/logo?%s", req->base_path, logo_tag)
                                : arena_printf(req->arena, "%s/assets/icon-192.png", req->base_path);
    const enum status st = request_redirect(req, HTTP_FOUND, icon);
    req->cache_control = CACHE_BRIEFLY;
    return st;
}
