#include "app/site/site_metrics.h"

#include "app/http/query.h"
#include "app/http/scrape.h"
#include "app/store/delivery.h"
#include "app/store/gauges.h"

#define REPORT(status) ((enum counter)(COUNT_FIRST_REPORT + (status)))

_Static_assert(REPORT(DELIVERY_COMPLAINED) == COUNT_LAST_REPORT, "a counter for each status");

/* clang-format off */
static const struct counter_name counters[] = {
    { COUNT_PAGES_FROM_PROCESS,    "page_cache_total", { { "result", "process" } }, "Where cacheable pages came from" },
    { COUNT_PAGES_FROM_MEMCACHED,  "page_cache_total", { { "result", "memcached" } }, NULL },
    { COUNT_PAGES_STALE,           "page_cache_total", { { "result", "stale" } }, NULL },
    { COUNT_PAGES_MADE,            "page_cache_total", { { "result", "miss" } }, NULL },
    { COUNT_READS_REDIS_REPLICA,   "feed_reads_total", { { "store", "redis_replica" } }, "Which store answered" },
    { COUNT_READS_REDIS,           "feed_reads_total", { { "store", "redis" } }, NULL },
    { COUNT_READS_REPLICA,         "feed_reads_total", { { "store", "replica" } }, NULL },
    { COUNT_READS_PRIMARY,         "feed_reads_total", { { "store", "primary" } }, NULL },
    { REPORT(DELIVERY_DELIVERED),  "delivery_reports_total", { { "status", "delivered" } }, "News of sent messages" },
    { REPORT(DELIVERY_OPENED),     "delivery_reports_total", { { "status", "opened" } }, NULL },
    { REPORT(DELIVERY_FAILED),     "delivery_reports_total", { { "status", "failed" } }, NULL },
    { REPORT(DELIVERY_BOUNCED),    "delivery_reports_total", { { "status", "bounced" } }, NULL },
    { REPORT(DELIVERY_COMPLAINED), "delivery_reports_total", { { "status", "complained" } }, NULL },
    { 0 },
};
/* clang-format on */

enum status site_metrics_serve(struct request *req)
{
    bool with_site = true;
    enum status st = scrape_begin(req, "site", req->settings->metrics.key);
    if (st == ST_OK)
        st = query_switch(req->arena, req->query, "site", &with_site);
    if (st != ST_OK)
        return st;
    exposition_add_counters(&req->body, counters, metrics_in_use()->counters);
    const bool primary_answers = gauges_add_stores(req->stores, req->arena, &req->body);
    if (!with_site)
        return ST_OK;

    st = primary_answers ? gauges_add_site(req->stores->primary, req->arena, req->settings, &req->body) : ST_OK;
    if (st != ST_OK)
        log_warning("metrics are incomplete", log_cause(st));
    exposition_add_gauge(&req->body, "site_metrics_complete", "Whether all the site's figures could be read",
                         primary_answers && st == ST_OK);
    return ST_OK;
}
