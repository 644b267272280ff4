#include "app/http/health.h"

#include "app/store/schema.h"

static enum status health_alive(struct request *req)
{
    req->content_type = TYPE_JSON;
    buf_add_text(&req->body, "{\"status\":\"ok\"}\n");
    return ST_OK;
}

static enum status health_ready(struct request *req)
{
    const enum status st = schema_check(req->db, req->arena);
    if (st == ST_OK)
        return health_alive(req);
    req->status = HTTP_UNAVAILABLE;
    return st;
}

const struct route health_routes[] = {
    { HTTP_GET, "/healthz", health_alive, ACCESS_PUBLIC },
    { HTTP_GET, "/readyz", health_ready, ACCESS_PUBLIC },
    { 0 },
};
