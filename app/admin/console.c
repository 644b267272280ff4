#include "app/admin/console.h"

#include "app/admin/widget.h"

const struct console_part *const console_parts[] = {
    &overview_part, &publisher_part, &source_part,   &adding_part,     &queue_part,   &article_part, &story_part,
    &rule_part,     &takedown_part,  &campaign_part, &appearance_part, &account_part, &key_part,     &errand_part,
    &reader_part,   &openapi_part,   NULL,
};

const struct operation *console_operation(struct span name)
{
    for (const struct console_part *const *part = console_parts; *part; part++)
        for (const struct operation *operation = (*part)->operations; operation && operation->name; operation++)
            if (span_is(name, operation->name))
                return operation;
    return NULL;
}

static enum status serve_declared(struct request *req)
{
    const struct route *route = req->route;
    if (span_starts(req->path, FORM_PATH))
        return screen_submit(req, console_operation(span_skip(req->path, strlen(FORM_PATH))));
    for (const struct console_part *const *part = console_parts; *part; part++) {
        for (const struct operation *operation = (*part)->operations; operation && operation->name; operation++)
            if (operation->method == route->method && text_equal(operation->path, route->path))
                return operation_serve(req, operation);
        for (const struct console_page *page = (*part)->pages; page && page->path; page++)
            if (text_equal(page->path, route->path))
                return screen_serve(req, page);
    }
    return status_fail(ST_FAILED, "no part of the console declares %s", route->path);
}

struct route_list {
    struct arena *arena;
    struct route *items;
    size_t count, capacity;
};

static void add_route(struct route_list *list, enum http_method method, const char *path, enum route_access access)
{
    list->items = arena_grow_array(list->arena, list->items, list->count, &list->capacity, sizeof *list->items);
    if (list->items)
        list->items[list->count++] = (struct route){ method, path, serve_declared, access };
    else
        list->count = list->capacity = 0;
}

const struct route *console_routes(struct arena *arena)
{
    struct route_list list = { .arena = arena };
    for (const struct console_part *const *part = console_parts; *part; part++) {
        for (const struct console_page *page = (*part)->pages; page && page->path; page++)
            add_route(&list, HTTP_GET, page->path, page->access);
        for (const struct operation *operation = (*part)->operations; operation && operation->name; operation++) {
            if (operation->path)
                add_route(&list, operation->method, operation->path, operation->access);
            if (operation->method != HTTP_GET)
                add_route(&list, HTTP_POST, arena_printf(arena, FORM_PATH "%s", operation->name), operation->access);
        }
    }
    add_route(&list, HTTP_GET, NULL, ACCESS_ADMIN);
    return arena_status(arena) == ST_OK ? list.items : NULL;
}
