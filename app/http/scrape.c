#include "app/http/scrape.h"

#include "app/core/disk.h"
#include "app/core/version.h"
#include "app/http/access.h"
#include "app/http/workers.h"

#define NO_ROUTE "none"

static const char *const class_names[REPLY_CLASSES] = { "2xx", "3xx", "4xx", "429", "5xx" };

static const char *route_name(const struct route *route)
{
    if (!route)
        return NO_ROUTE;
    if (route->access < ACCESS_GUEST)
        return route->path;
    return access_is_console(span_of(route->path)) ? CONSOLE_PATH : "/api";
}

static enum reply_class class_of(enum http_status status)
{
    if (status < HTTP_BAD_REQUEST)
        return status < HTTP_MOVED ? REPLIES_2XX : REPLIES_3XX;
    return status >= HTTP_INTERNAL_ERROR ? REPLIES_5XX : status == HTTP_TOO_MANY_REQUESTS ? REPLIES_429 : REPLIES_4XX;
}

void scrape_note_request(const struct request *req, enum http_status status, int64_t took_us)
{
    const char *name = route_name(req->route);
    struct route_meter *meter = metrics_route(name, true);
    if (meter) {
        atomic_fetch_add_explicit(&meter->replies[class_of(status)], 1, memory_order_relaxed);
        timing_add(&meter->timing, took_us);
    }
    log_debug("answered", log_text("method", http_method_name(req->method)), log_text("route", name),
              log_int("status", status), log_int("microseconds", took_us));
}

/* A meter does not know its name. `names` is indexed as the meters are. */
static void name_meter(const char **names, const char *name)
{
    const struct route_meter *meter = metrics_route(name, false);
    if (meter)
        names[meter - metrics_in_use()->routes] = name;
}

static void add_requests(struct request *req, const char *program)
{
    const struct route_meter *meters = metrics_in_use()->routes;
    const char *names[METERED_ROUTES] = { 0 };
    name_meter(names, NO_ROUTE);
    for (const struct route *const *table = req->routes; *table; table++)
        for (const struct route *route = *table; route->path; route++)
            name_meter(names, route_name(route));

    struct family family = family_begin(&req->body, "counter", "http_requests_total", "Requests answered");
    for (size_t i = 0; i < METERED_ROUTES; i++)
        for (size_t c = 0; names[i] && c < REPLY_CLASSES; c++)
            family_add(family, LABELS({ "program", program }, { "route", names[i] }, { "status", class_names[c] }),
                       (double)meters[i].replies[c]);
    family = family_begin(&req->body, "histogram", "http_request_seconds", "Time to answer a request");
    for (size_t i = 0; i < METERED_ROUTES; i++)
        if (names[i])
            family_add_timing(family, LABELS({ "program", program }, { "route", names[i] }), &meters[i].timing);
}

static void add_log_lines(struct buf *out, const char *program)
{
    const struct counter_name table[] = {
        { COUNT_WARNINGS, "log_lines_total", { { "program", program }, { "level", "warning" } }, "Lines logged" },
        { COUNT_ERRORS, "log_lines_total", { { "program", program }, { "level", "error" } }, NULL },
        { 0 },
    };
    exposition_add_counters(out, table, metrics_in_use()->counters);
}

/* Under CGI and mod_fcgid the processes are the web server's, and we cannot count them. */
static void add_workers(struct buf *out, const char *program)
{
    const struct worker_counts workers = workers_count();
    const struct label *labels = LABELS({ "program", program });
    if (!workers.total)
        return;
    family_add(family_begin(out, "gauge", "workers", "Processes that serve requests"), labels, workers.total);
    family_add(family_begin(out, "gauge", "workers_busy", "Those with a request, this one included"), labels,
               workers.busy);
    family_add(family_begin(out, "gauge", "workers_max", "How many there may be"), labels, workers.most);
}

static void add_breakers(struct request *req, const char *program)
{
    const struct stores *stores = req->stores;
    const struct shared *shared = stores->shared;
    const struct {
        const void *store; /* NULL if it is not set up */
        const char *service;
        const struct breaker_state *state;
    } singles[] = {
        { stores->primary, "primary", &shared->primary },
        { stores->replica, "replica", &shared->replica },
        { stores->redis_master, "redis", &shared->redis_master },
        { stores->redis_replica, "redis_replica", &shared->redis_replica },
    };
    const struct family family =
        family_begin(&req->body, "gauge", "breaker_open", "Whether requests pass by a service that stopped answering");
    for (size_t i = 0; i < COUNT_OF(singles); i++)
        if (singles[i].store)
            family_add(family, LABELS({ "program", program }, { "service", singles[i].service }),
                       singles[i].state->open);
    const struct text_list servers = req->settings->memcached.servers;
    for (size_t i = 0; i < servers.count; i++)
        family_add(family, LABELS({ "program", program }, { "service", "memcached" }, { "server", servers.items[i] }),
                   shared->memcached[i].open);
}

static void add_disks(struct request *req)
{
    static const char *const gauges[][2] = {
        { "disk_size_bytes", "The size of the disk that holds a path" },
        { "disk_free_bytes", "How much of it is free" },
        { "disk_used_ratio", "How full it is, in bytes or in files, whichever is more" },
    };
    const struct disk_list disks = disk_survey(req->arena, req->settings);
    for (size_t gauge = 0; gauge < COUNT_OF(gauges); gauge++) {
        const struct family family = family_begin(&req->body, "gauge", gauges[gauge][0], gauges[gauge][1]);
        for (size_t i = 0; i < disks.count; i++) {
            const struct disk *disk = &disks.items[i];
            const double values[COUNT_OF(gauges)] = { (double)disk->size, (double)disk->free,
                                                      (double)disk_percent_used(disk) / 100 };
            if (!disk->error)
                family_add(family, LABELS({ "path", disk->path }), values[gauge]);
        }
    }
}

static bool is_from_this_machine(const struct request *req)
{
    static const char *const proxy_signs[] = { "HTTP_X_FORWARDED_FOR", "HTTP_FORWARDED", "HTTP_X_REAL_IP", "HTTP_VIA" };
    for (size_t i = 0; i < COUNT_OF(proxy_signs); i++)
        if (gateway_variable(req->gateway, proxy_signs[i]))
            return false;
    struct network loopback[2];
    return network_parse(span_of("127.0.0.0/8"), &loopback[0]) && network_parse(span_of("::1"), &loopback[1]) &&
           network_list_contains((struct network_list){ loopback, COUNT_OF(loopback) }, &req->client);
}

enum status scrape_begin(struct request *req, const char *program, const char *key)
{
    if (key ? !secrets_equal(span_of(key), request_bearer(req)) : !is_from_this_machine(req))
        return status_fail(ST_DENIED, "the metrics need their key as a bearer token; see the setting metrics.key");
    req->content_type = TYPE_EXPOSITION;
    family_add(family_begin(&req->body, "gauge", "build_info", "The release that answers"),
               LABELS({ "program", program }, { "version", TIDINGS_VERSION }), 1);
    add_requests(req, program);
    add_log_lines(&req->body, program);
    add_workers(&req->body, program);
    add_breakers(req, program);
    add_disks(req);
    return ST_OK;
}
