#include "app/http/serve.h"

#include <inttypes.h>
#include <stdio.h>

#include "app/core/crypto.h"
#include "app/http/rate_limit.h"

static enum status finish_and_send(struct request *req)
{
    const enum status st =
        req->finished.status ? ST_OK : reply_finish(req, reply_client_takes_gzip(req), &req->finished);
    return st == ST_OK ? reply_send(req, &req->finished) : st;
}

static void answer(const struct service *service, struct request *req)
{
    struct buf content = buf_in(req->arena);
    enum status st = gateway_read_body(req->gateway, route_largest_body(service->routes, req), &content);
    req->content = st == ST_OK && content.len ? (struct span){ buf_text(&content), content.len } : span_of(NULL);
    if (st == ST_OK)
        st = route_dispatch(service->routes, req);
    if (st == ST_OK)
        st = finish_and_send(req);
    if (st == ST_OK)
        return;
    problem_draft(req, st, service->error_page);
    if (finish_and_send(req) != ST_OK)
        problem_send_last_resort(req->gateway);
}

void serve_request(void *context, struct gateway *gateway)
{
    struct server *server = context;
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
    answer(server->service, &req);
    gateway_finish(gateway);
    if (req.afterwards)
        req.afterwards(&req);
    rate_limit_report(&req);

    log_set_request_id(NULL);
    stores_tend(&server->stores);
    status_forget();
    arena_reset(req.arena);
}
