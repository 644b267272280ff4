/* route.h - routes are data: a table says which handler answers which method and path, and for whom. */
#ifndef TIDINGS_HTTP_ROUTE_H
#define TIDINGS_HTTP_ROUTE_H

#include "app/http/request.h"

#define LARGEST_UPLOAD (8 * MIB) /* the body of a request by an account or a key */

enum route_access {
    ACCESS_PUBLIC,
    ACCESS_ANY_ORIGIN, /* public, and open to scripts on other sites */
    ACCESS_UNLIMITED,  /* public, and outside the rate limit: a balancer must never be refused its check */

    /* access.h enforces the rest: by a session and its CSRF token below /admin, and elsewhere by an API key. */
    ACCESS_GUEST,  /* anyone, but a POST must come from our own form: signing in */
    ACCESS_MEMBER, /* any account or key */
    ACCESS_READ,   /* and these, whoever has the scope of that name */
    ACCESS_EDIT,
    ACCESS_CAMPAIGNS,
    ACCESS_ADMIN,
};

struct route {
    enum http_method method; /* a GET route answers HEAD too */
    const char *path;        /* may hold an {id}, which is a positive number, and a {name}: the rest of a segment */
    enum status (*handler)(struct request *req);
    enum route_access access;
};

/* Runs the request's handler. Each table ends with a route whose path is NULL, and `tables` ends with NULL.
 * ST_NOT_FOUND for an unknown path; for a known one and another method, it fails with a 405 and its Allow. */
enum status route_dispatch(const struct route *const *tables, struct request *req);

/* Answers the request, which has been dispatched once, as a GET of `target`: a path below base_path, and its query. */
enum status route_redispatch(struct request *req, struct span target);

/* The limit on the request's body, in bytes. */
size_t route_largest_body(const struct route *const *tables, struct request *req);

/* Prints a line for each route: its method, path and access. */
void route_print(const struct route *const *tables);

/* The handler of a /healthz. */
enum status route_alive(struct request *req);

#endif
