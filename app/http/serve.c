#include "app/http/serve.h"

#include <inttypes.h>
#include <stdio.h>

#include "app/core/crypto.h"
#include "app/http/rate_limit.h"
#include "app/http/scrape.h"

static enum status finish_and_send(struct request *req)
{
    const enum status st =
        req->finished.status ? ST_OK : reply_finish(req, reply_client_takes_gzip(req), &req->finished);
    return st == ST_OK ? reply_send(req, &req->finished) : st;
}

/* Gives the status that was sent, though 200 for a 304. */
static enum http_status answer(const struct service *service, struct request *req)
{
    struct buf content = buf_in(req->arena);
    enum status st = gateway_read_body(req->gateway, route_largest_body(service->routes, req), &content);
    req->content = st == ST_OK && content.len ? (struct span){ buf_text(&content), content.len } : span_of(NULL);
    if (st == ST_OK)
        st = route_dispatch(service->routes, req);
    if (st == ST_OK)
        st = finish_and_send(req);
    if (st == ST_OK)
        return req->finished.status;
    problem_draft(req, st, service->error_page);
    if (finish_and_send(req) == ST_OK)
        return req->finished.status;
    problem_send_last_resort(req->gateway);
    return HTTP_INTERNAL_ERROR;
}

void serve_request(void *context, struct gateway *gateway)
{
    struct server *server = context;
    const int64_t began_us = metrics_clock_us();
    if (!server->next_request_id)
        random_fill(&server->next_request_id, sizeof server->next_request_id);
    char id[17];
    snprintf(id, sizeof id, "%016" PRIx64, server->next_request_id++);
    log_set_request_id(id);

    struct request req = {
        .arena = &server->request_arena,
        .stores = &server->stores,
        .pages = &server->pages,
        .geo = server->geo,
        .settings = &server->settings,
        .base_path = server->base_path,
        .gateway = gateway,
        .id = id,
    };
    request_read(&req);
    const enum http_status status = answer(server->service, &req);
    scrape_note_request(&req, status, metrics_clock_us() - began_us);
    gateway_finish(gateway);
    if (req.afterwards)
        req.afterwards(&req);
    rate_limit_report(&req);

    log_set_request_id(NULL);
    stores_tend(&server->stores);
    status_forget();
    arena_reset(req.arena);
}
