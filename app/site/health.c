#include "app/site/health.h"

#include "app/site/site_metrics.h"
#include "app/store/feeds.h"
#include "app/store/schema.h"
#include "app/store/trouble.h"

/* With the primary down but the feed still served, a balancer must not take every machine away. */
static enum status health_ready(struct request *req)
{
    db_retry(req->stores->primary);
    enum status st = schema_check(req->stores->primary, req->arena);
    if (st == ST_OK)
        return route_alive(req);
    const struct page_query newest = { .view = { req->settings->site.region, NULL },
                                       .limit = 1,
                                       .after = POSITION_START };
    if (st == ST_UNAVAILABLE)
        st = feeds_page(req->stores, req->arena, &newest, &(struct article_page){ 0 });
    req->status = st == ST_OK ? HTTP_OK : HTTP_UNAVAILABLE;
    req->content_type = TYPE_JSON;
    buf_add_text(&req->body, "{\"status\":\"degraded\"}\n");
    return st;
}

/* `tidings watch` stops when cron does, but a monitor elsewhere can still ask this. */
static enum status health_jobs(struct request *req)
{
    int64_t stopped = 0;
    db_retry(req->stores->primary);
    const enum status st =
        trouble_count_stopped_jobs(req->stores->primary, req->arena, &req->settings->watch, &stopped);
    if (st != ST_OK || !stopped)
        return st == ST_OK ? route_alive(req) : st;
    req->status = HTTP_UNAVAILABLE;
    req->content_type = TYPE_JSON;
    buf_add_text(&req->body, "{\"status\":\"stopped\"}\n");
    return ST_OK;
}

const struct route health_routes[] = {
    { HTTP_GET, "/healthz", route_alive, ACCESS_UNLIMITED },
    { HTTP_GET, "/readyz", health_ready, ACCESS_UNLIMITED },
    { HTTP_GET, "/healthz/jobs", health_jobs, ACCESS_PUBLIC },
    { HTTP_GET, "/metrics", site_metrics_serve, ACCESS_PUBLIC },
    { 0 },
};
