#include "app/site/page.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

#include "app/core/thumbnail.h"
#include "app/http/page_cache.h"
#include "app/site/menu.h"
#include "app/site/site.h"

enum {
    LONGEST_PATH = 512,
    LONGEST_SHORT_NAME = 7, /* bytes that fit a phone's masthead in large type */
};

static struct page anonymous_page(struct request *req, const char *path)
{
    const struct catalogue *words = visitor_language(req);
    const struct safe_html empty = safe_html_in(req->arena, words);
    return (struct page){
        .req = req,
        .look = site_look_current(req->stores),
        .words = words,
        .path = path,
        .selection.view.region = REGION_ALL,
        .head = empty,
        .content = empty,
        .aside = empty,
    };
}

enum status page_open(struct request *req, const char *path, struct page *out)
{
    *out = anonymous_page(req, path);
    const enum status st = visitor_profile(req, &out->profile);
    out->profile_is_out = st == ST_UNAVAILABLE;
    return st == ST_NOT_FOUND || st == ST_UNAVAILABLE ? arena_status(req->arena) : st;
}

enum status page_open_view(struct request *req, const char *path, struct page *out)
{
    enum status st = page_open(req, path, out);
    out->has_view = true;
    if (st == ST_OK)
        st = listing_read_view(req, &out->selection.view, &out->region_is_inferred);
    return st == ST_OK ? listing_read_paging(req, text_equal(path, "/latest"), &out->selection) : st;
}

const char *page_link(const struct page *page, const char *format, ...)
{
    char path[LONGEST_PATH];
    va_list values;
    va_start(values, format);
    vsnprintf(path, sizeof path, format, values);
    va_end(values);
    return arena_printf(page->req->arena, "%s%s", page->req->base_path, path);
}

const char *page_view_link(const struct page *page, const char *path, struct view view)
{
    if (page->has_view)
        return listing_link(page->req, page->req->base_path, path, (struct selection){ .view = view });
    return view.category ? page_link(page, "%s?category=%s", path, view.category) : page_link(page, "%s", path);
}

static const char *after(const struct page *page, const char *root, const char *link)
{
    return link ? arena_printf(page->req->arena, "%s%s", root, link) : NULL;
}

static void add_head(const struct page *page, const char *link, struct safe_html *head)
{
    const struct request *req = page->req;
    const struct site_look *look = page->look;
    const char *title = page->title ? arena_printf(req->arena, "%s · %s", page->title, look->name) : look->name;
    const char *picture = thumbnail_url(req->arena, req->settings, page->picture, THUMBNAIL_LARGE);
    /* clang-format off */
    safe_html_add(head, TEMPLATE_PAGE_HEAD_HTML, SLOTS(
        slot_text("title", title),
        slot_text("short_title", page->title ? page->title : look->name),
        slot_text("site_name", look->name),
        slot_text("description", page->description ? page->description : page_text(page, "description")),
        slot_url("root", page_link(page, "/")),
        slot_url("canonical", page->is_unlisted ? NULL : after(page, req->settings->site.url, link)),
        slot_url("picture", picture),
        slot_url("icon", after(page, req->settings->site.url, "/assets/icon-512.png")),
        slot_url("feed", after(page, req->base_path, page->feed)),
        slot_url("logo", look->logo_tag ? page_link(page, "/logo?%s", look->logo_tag) : NULL),
        slot_url("theme", look->colour ? page_link(page, "/theme.css?%s", look->colour + 1) : NULL),
        slot_url("likes", req->settings->likes.url),
        slot_html("more", &page->head)));
    /* clang-format on */
}

/* The parameters that a mute came back with, for a reader whose browser runs no script. */
static const char *undo_link(const struct page *page)
{
    for (struct span rest = page->req->query; page->profile && rest.len;) {
        const struct span parameter = span_cut(&rest, "&");
        if (span_starts(parameter, "muted_"))
            return arena_printf(page->req->arena, "%s/profile/unmute?%.*s", page->req->base_path,
                                SPAN_ARG(span_skip(parameter, strlen("muted_"))));
    }
    return NULL;
}

enum status page_render(struct page *page)
{
    struct request *req = page->req;
    const char *link = page->link ? page->link : page->path;
    struct safe_html head = page_part(page);
    struct safe_html regions = page_part(page);
    struct safe_html navigation = page_part(page);
    struct safe_html languages = page_part(page);
    struct safe_html whole = page_part(page);
    add_head(page, link, &head);
    menu_add_regions(page, &regions);
    menu_add_navigation(page, &navigation);
    menu_add_languages(page, &languages);
    /* clang-format off */
    safe_html_add(&whole, TEMPLATE_PAGE_HTML, SLOTS(
        slot_text("language", page->words->language),
        slot_flag("is_translated", page->words->fallback != NULL),
        slot_html("head", &head),
        slot_flag("learns", page->profile && page->profile->learns),
        slot_url("root", page_link(page, "/")),
        slot_url("home", page_view_link(page, "/", (struct view){ .region = page->selection.view.region })),
        slot_url("logo", page->look->logo_tag ? page_link(page, "/logo?%s", page->look->logo_tag) : NULL),
        slot_text("site_name", page->look->name),
        slot_flag("long_name", span_of(page->look->name).len > LONGEST_SHORT_NAME),
        slot_text("typed", page->typed),
        slot_html("regions", &regions),
        slot_html("navigation", &navigation),
        slot_html("languages", &languages),
        slot_flag("profile_is_out", page->profile_is_out),
        slot_url("undo", undo_link(page)),
        slot_html("content", &page->content),
        slot_html("aside", &page->aside),
        slot_text("back", link ? link + 1 : NULL)));
    /* clang-format on */
    req->content_type = TYPE_HTML;
    req->body = whole.bytes;
    if (text_equal(req->cache_control, CACHE_NEVER) && req->method != HTTP_POST && req->status == HTTP_OK)
        req->cache_control = CACHE_PERSONALLY;
    return whole.status;
}

struct commission {
    struct page *page;
    page_author *author;
    const void *context;
};

static enum status draft(struct request *req, const void *context)
{
    const struct commission *commission = context;
    struct page *page = commission->page;
    const enum status st = commission->author(page, commission->context);
    /* A cache that ignores Vary must not hand one reader's language to another. */
    const bool is_for_all = !page->region_is_inferred && page->words == visitor_default_language(req);
    req->cache_control = page->profile || page->profile_is_out ? CACHE_PERSONALLY
                         : is_for_all                          ? CACHE_BRIEFLY
                                                               : CACHE_PRIVATELY;
    return st == ST_OK ? page_render(page) : st;
}

enum status page_serve(struct page *page, const char *key, page_author *author, const void *context)
{
    struct request *req = page->req;
    const struct commission commission = { page, author, context };
    if (page->profile || page->profile_is_out)
        return draft(req, &commission);
    struct buf whole_key = buf_in(req->arena);
    buf_add_span(&whole_key, req->path);
    buf_add_text(&whole_key, page->region_is_inferred ? " private " : " public ");
    buf_add_text(&whole_key, page->words->language);
    listing_add_key(&whole_key, &page->selection);
    buf_add_text(&whole_key, key);
    const struct page_recipe recipe = { buf_span(&whole_key), key || listing_is_often_unique(&page->selection), draft,
                                        &commission };
    const enum status st = arena_status(req->arena);
    return st == ST_OK ? page_cache_serve(req, &recipe) : st;
}

static const char *error_kind(enum http_status status)
{
    if (status == HTTP_NOT_FOUND || status == HTTP_GONE)
        return "missing";
    if (status == HTTP_UNAVAILABLE || status == HTTP_TOO_MANY_REQUESTS)
        return "busy";
    return status >= HTTP_INTERNAL_ERROR ? "fault" : "refused";
}

enum status page_error(struct request *req, const struct problem *problem)
{
    struct page page = anonymous_page(req, "/");
    const char *kind = error_kind(problem->status);
    page.path = NULL;
    page.title = page_text(&page, arena_printf(req->arena, "error_%s", kind));
    page.is_unlisted = true;
    /* clang-format off */
    safe_html_add(&page.content, TEMPLATE_ERROR_HTML, SLOTS(
        slot_text("status", arena_printf(req->arena, "%d %s", (int)problem->status, http_status_name(problem->status))),
        slot_text("heading", page.title),
        slot_text("advice", page_text(&page, arena_printf(req->arena, "error_%s_advice", kind))),
        slot_text("detail", problem->detail),
        slot_text("request_id", problem->status >= HTTP_INTERNAL_ERROR ? req->id : NULL),
        slot_url("root", page_link(&page, "/"))));
    /* clang-format on */
    return page_render(&page);
}
