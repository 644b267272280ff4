/* route.h - routes are data: a table says which handler answers which method and path, and for whom. */
#ifndef TIDINGS_HTTP_ROUTE_H
#define TIDINGS_HTTP_ROUTE_H

#include "app/http/request.h"

enum route_access {
    ACCESS_PUBLIC,
    ACCESS_ANY_ORIGIN, /* public, and open to scripts on other sites */
    ACCESS_UNLIMITED,  /* public, and outside the rate limit: a balancer must never be refused its check */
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

#endif
