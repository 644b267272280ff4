#include "app/site/page.h"

#include "app/site/site.h"

const char *page_root(const struct request *req)
{
    return arena_printf(req->arena, "%s/", req->base_path);
}

enum status page_render(struct request *req, const struct page *page)
{
    req->content_type = TYPE_HTML;
    /* clang-format off */
    return template_render(&req->body, TEMPLATE_PAGE_HTML, SLOTS(
        slot_text("title", page->title),
        slot_text("site_name", req->settings->site.name),
        slot_url("root", page_root(req)),
        slot_html("head", page->head),
        slot_html("masthead", page->masthead),
        slot_html("content", page->content)));
    /* clang-format on */
}

static const char *heading_for(enum http_status status)
{
    if (status == HTTP_NOT_FOUND)
        return "Page not found";
    if (status == HTTP_UNAVAILABLE)
        return "Back in a moment";
    return status >= HTTP_INTERNAL_ERROR ? "Something went wrong" : "That link does not work";
}

enum status page_error(struct request *req, const struct problem *problem)
{
    const char *heading = heading_for(problem->status);
    struct safe_html content = safe_html_make(req->arena);
    /* clang-format off */
    safe_html_add(&content, TEMPLATE_ERROR_HTML, SLOTS(
        slot_text("status", arena_printf(req->arena, "%d %s", (int)problem->status, http_status_name(problem->status))),
        slot_text("heading", heading),
        slot_text("detail", problem->detail),
        slot_text("request_id", problem->status >= HTTP_INTERNAL_ERROR ? req->id : NULL),
        slot_url("root", page_root(req))));
    /* clang-format on */
    const char *title = arena_printf(req->arena, "%s · %s", heading, req->settings->site.name);
    return page_render(req, &(struct page){ .title = title, .content = &content });
}
