/* screen.h - a page of the console: the replies of some operations, drawn by one template (render.h) in the layout. */
#ifndef TIDINGS_ADMIN_SCREEN_H
#define TIDINGS_ADMIN_SCREEN_H

#include "app/admin/operation.h"
#include "app/http/problem.h"
#include "app/http/template.h"

struct screen {
    struct request *req;
    struct json_doc doc; /* its root is the template's data */
    const char *title;
    const char *leave_for; /* set by `prepare` to redirect there instead: "/admin/..." */
    const char *cookie;    /* the one that its forms' token comes from, if the request's is being replaced */
    int64_t forms;         /* drawn so far, which keeps their fields' ids apart */
};

enum menu_group { MENU_NONE, MENU_TOP, MENU_INTAKE, MENU_NEWSROOM, MENU_AUDIENCE, MENU_SITE };

struct console_page {
    const char *path; /* "/admin/sources/{id}" */
    enum route_access access;
    const char *title;
    const struct embedded *template;
    const char *const *asks;                       /* CHOICES() of GET operations, given the page's {id} and query */
    enum status (*prepare)(struct screen *screen); /* may add to the data after those, and change the title */
    enum menu_group group;
    const char *icon; /* SVG path data, stroked on a grid of 24 */
};

/* What came of a form, for the page that it was on. */
struct submission {
    const struct operation *operation;
    const char *refusal; /* or else it succeeded, and */
    const char *revealed;
};

/* Adds the members of a GET operation's reply to the data. */
enum status screen_ask(struct screen *screen, const char *operation, int64_t id, struct span query);

/* Draws the page, and frees its data. */
enum status screen_draw(struct screen *screen, const struct embedded *template);

/* The handlers of a page's route, and of an operation's form. */
enum status screen_serve(struct request *req, const struct console_page *page);
enum status screen_submit(struct request *req, const struct operation *operation);

problem_page screen_error;

/* `target` if it is a path and query in the console, and otherwise the console's front page. */
const char *screen_own_path(struct arena *arena, struct span target);

/* A 303 to such a path. */
enum status screen_redirect(struct request *req, const char *path);

/* The page's own path and query, less its notice and the parameter `without`, which may be NULL. */
const char *screen_address(const struct screen *screen, const char *without);

#endif
