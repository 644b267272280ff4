#include "app/likes/metrics.h"

#include <inttypes.h>
#include <time.h>

#include "app/store/like_site.h"

#define PREFIX "tidings_likes_"
#define MICROSECONDS 1000000

static const int64_t bucket_ends_us[] = { 250, 1000, 2500, 10000, 25000, 100000, 250000, 1000000 };

/* Those of one name are together, and the first has the help. */
static const struct {
    enum counter counter;
    const char *name, *labels, *help;
} counters[] = {
    { COUNT_ANSWERED, "requests_total", "{outcome=\"answered\"}", "GraphQL requests" },
    { COUNT_REFUSED, "requests_total", "{outcome=\"refused\"}", NULL },
    { COUNT_LIMITED, "requests_total", "{outcome=\"limited\"}", NULL },
    { COUNT_FAILED, "requests_total", "{outcome=\"failed\"}", NULL },
    { COUNT_LIKES, "votes_total", "{vote=\"like\"}", "Votes stored" },
    { COUNT_UNLIKES, "votes_total", "{vote=\"unlike\"}", NULL },
    { COUNT_VOTERS, "voters_total", "", "Anonymous voters made" },
    { COUNT_CACHE_HITS, "cache_lookups_total", "{result=\"hit\"}", "Counts looked for in memcached" },
    { COUNT_CACHE_MISSES, "cache_lookups_total", "{result=\"miss\"}", NULL },
    { COUNT_DATABASE_READS, "database_reads_total", "", "Queries that went to PostgreSQL" },
};

int64_t metrics_clock_us(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * MICROSECONDS + now.tv_nsec / 1000;
}

void metrics_note_request(const struct request *req, bool has_errors, int64_t began_us)
{
    const int64_t took_us = metrics_clock_us() - began_us;
    unsigned bucket = 0;
    while (bucket < COUNT_OF(bucket_ends_us) && took_us > bucket_ends_us[bucket])
        bucket++;
    metrics_add(req, (enum counter)(COUNT_FIRST_DURATION + bucket), 1);
    metrics_add(req, COUNT_MICROSECONDS, (uint64_t)took_us);
    if (req->status >= HTTP_INTERNAL_ERROR)
        metrics_add(req, COUNT_FAILED, 1);
    else if (req->status == HTTP_TOO_MANY_REQUESTS)
        metrics_add(req, COUNT_LIMITED, 1);
    else
        metrics_add(req, has_errors ? COUNT_REFUSED : COUNT_ANSWERED, 1);
}

static void add_head(struct buf *out, const char *name, const char *type, const char *help)
{
    buf_printf(out, "# HELP " PREFIX "%s %s.\n# TYPE " PREFIX "%s %s\n", name, help, name, type);
}

static void add_counters(struct buf *out, const struct shared *shared)
{
    for (size_t i = 0; i < COUNT_OF(counters); i++) {
        if (counters[i].help)
            add_head(out, counters[i].name, "counter", counters[i].help);
        buf_printf(out, PREFIX "%s%s %" PRIu64 "\n", counters[i].name, counters[i].labels,
                   (uint64_t)shared->counters[counters[i].counter]);
    }
}

static void add_durations(struct buf *out, const struct shared *shared)
{
    add_head(out, "request_seconds", "histogram", "Time to answer a GraphQL request");
    uint64_t total = 0;
    for (size_t i = 0; i < COUNT_OF(bucket_ends_us); i++) {
        total += shared->counters[COUNT_FIRST_DURATION + i];
        buf_printf(out, PREFIX "request_seconds_bucket{le=\"%g\"} %" PRIu64 "\n",
                   (double)bucket_ends_us[i] / MICROSECONDS, total);
    }
    total += shared->counters[COUNT_FIRST_DURATION + COUNT_OF(bucket_ends_us)];
    buf_printf(out, PREFIX "request_seconds_bucket{le=\"+Inf\"} %" PRIu64 "\n", total);
    buf_printf(out, PREFIX "request_seconds_count %" PRIu64 "\n" PREFIX "request_seconds_sum %.6f\n", total,
               (double)shared->counters[COUNT_MICROSECONDS] / MICROSECONDS);
}

static void add_peers(struct buf *out, struct like_peers peers)
{
    static const char *const gauges[][2] = {
        { "replication_receiving", "Whether we are receiving this site's votes" },
        { "replication_sending", "Whether this site is receiving ours" },
        { "replication_lost", "Whether it stayed away too long, and must be linked afresh" },
        { "replication_lag_seconds", "How long it has lacked something of ours" },
        { "replication_lag_bytes", "How much of our log it has not confirmed" },
        { "replication_kept_bytes", "How much of our log is kept on disk for it" },
    };
    for (size_t gauge = 0; gauge < COUNT_OF(gauges) && peers.count; gauge++) {
        add_head(out, gauges[gauge][0], "gauge", gauges[gauge][1]);
        for (const struct like_peer *peer = peers.items; peer < peers.items + peers.count; peer++) {
            const double values[COUNT_OF(gauges)] = {
                text_equal(peer->receiving, "up"), text_equal(peer->sending, "up"),
                text_equal(peer->sending, "lost"), peer->lag_seconds,
                (double)peer->lag_bytes,           (double)peer->kept_bytes,
            };
            buf_printf(out, PREFIX "%s{peer=\"%s\"} %.15g\n", gauges[gauge][0], peer->name, values[gauge]);
        }
    }
}

static bool may_read(const struct request *req)
{
    static const char *const proxy_signs[] = { "HTTP_X_FORWARDED_FOR", "HTTP_FORWARDED", "HTTP_X_REAL_IP", "HTTP_VIA" };
    if (req->settings->likes.metrics_key)
        return secrets_equal(span_of(req->settings->likes.metrics_key), request_bearer(req));
    for (size_t i = 0; i < COUNT_OF(proxy_signs); i++)
        if (gateway_variable(req->gateway, proxy_signs[i]))
            return false;
    struct network loopback[2];
    return network_parse(span_of("127.0.0.0/8"), &loopback[0]) && network_parse(span_of("::1"), &loopback[1]) &&
           network_list_contains((struct network_list){ loopback, COUNT_OF(loopback) }, &req->client);
}

enum status metrics_serve(struct request *req)
{
    if (!may_read(req))
        return status_fail(ST_DENIED, "the metrics need likes.metrics_key as a bearer token");
    struct like_peers peers = { 0 };
    db_retry(req->stores->primary);
    const bool database_answers = like_peers_load(req->stores->primary, req->arena, &peers) == ST_OK;
    req->content_type = "text/plain; version=0.0.4; charset=utf-8";
    add_counters(&req->body, req->stores->shared);
    add_durations(&req->body, req->stores->shared);
    add_head(&req->body, "database_up", "gauge", "Whether PostgreSQL answers");
    buf_printf(&req->body, PREFIX "database_up %d\n", database_answers);
    add_peers(&req->body, peers);
    return ST_OK;
}
