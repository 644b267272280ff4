/* console.h - the console's parts, and the routes that follow from them. docs/console.md says how to add one. */
#ifndef TIDINGS_ADMIN_CONSOLE_H
#define TIDINGS_ADMIN_CONSOLE_H

#include "app/admin/screen.h"
#include "app/admin/shape.h"

/* Each list ends with an entry that is all zero, and may be NULL. */
struct console_part {
    const char *title; /* of its operations, in /openapi.json */
    const struct operation *operations;
    const struct console_page *pages;
    const struct shape *shapes;
    const struct outside_route *outside; /* JSON routes that have handlers of their own */
};

/* Describes a route of another table. */
struct outside_route {
    const char *name;
    enum http_method method;
    const char *path;
    const char *summary;
    const struct field *query;
    const char *body; /* a shape, or NULL */
    const char *reply;
    enum http_status status; /* 200 by default */
    const char *type;        /* of the reply; JSON by default */
    const char *other_reply; /* the shape of a 200, where `status` is not the only success */
    bool signed_as_webhook;
    enum route_access access;
    const char *body_type; /* JSON by default */
};

extern const struct console_part overview_part, publisher_part, source_part, adding_part, article_part, story_part,
    rule_part, takedown_part, queue_part, campaign_part, appearance_part, account_part, key_part, errand_part,
    reader_part, openapi_part;

/* In the order of the menu; ended by NULL. */
extern const struct console_part *const console_parts[];

/* NULL if there is none. */
const struct operation *console_operation(struct span name);

/* Every part's pages, forms and API routes, as a table that lasts as long as `arena`. NULL for want of memory. */
const struct route *console_routes(struct arena *arena);

#endif
