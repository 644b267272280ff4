/* serve.h - the life of one request: read, route, finish, send, and what comes afterwards. */
#ifndef TIDINGS_HTTP_SERVE_H
#define TIDINGS_HTTP_SERVE_H

#include "app/http/page_store.h"
#include "app/http/server.h"

/* What a process keeps between requests. */
struct server {
    const struct service *service;
    struct settings settings;
    const char *base_path;
    struct stores stores;
    struct geo *geo;
    struct page_store pages;
    struct arena request_arena;
    uint64_t next_request_id; /* 0 until the first request, so that each forked worker draws its own */
};

/* A gateway_handler, whose context is a struct server. It always replies. */
void serve_request(void *context, struct gateway *gateway);

#endif
