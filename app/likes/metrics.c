#include "app/likes/metrics.h"

#include "app/http/scrape.h"
#include "app/store/like_site.h"

static const struct counter_name counters[] = {
    { COUNT_ANSWERED, "likes_requests_total", { { "outcome", "answered" } }, "GraphQL requests" },
    { COUNT_REFUSED, "likes_requests_total", { { "outcome", "refused" } }, NULL },
    { COUNT_LIMITED, "likes_requests_total", { { "outcome", "limited" } }, NULL },
    { COUNT_FAILED, "likes_requests_total", { { "outcome", "failed" } }, NULL },
    { COUNT_LIKES, "likes_votes_total", { { "vote", "like" } }, "Votes stored" },
    { COUNT_UNLIKES, "likes_votes_total", { { "vote", "unlike" } }, NULL },
    { COUNT_VOTERS, "likes_voters_total", { { 0 } }, "Anonymous voters made" },
    { COUNT_CACHE_HITS, "likes_cache_lookups_total", { { "result", "hit" } }, "Counts looked for in memcached" },
    { COUNT_CACHE_MISSES, "likes_cache_lookups_total", { { "result", "miss" } }, NULL },
    { COUNT_DATABASE_READS, "likes_database_reads_total", { { 0 } }, "Queries that went to PostgreSQL" },
    { 0 },
};

void metrics_note_request(const struct request *req, bool has_errors, int64_t began_us)
{
    timing_add(&metrics_in_use()->graphql, metrics_clock_us() - began_us);
    if (req->status >= HTTP_INTERNAL_ERROR)
        metrics_count(COUNT_FAILED, 1);
    else if (req->status == HTTP_TOO_MANY_REQUESTS)
        metrics_count(COUNT_LIMITED, 1);
    else
        metrics_count(has_errors ? COUNT_REFUSED : COUNT_ANSWERED, 1);
}

static void add_peers(struct buf *out, struct like_peers peers)
{
    static const char *const gauges[][2] = {
        { "likes_replication_receiving", "Whether we are receiving this site's votes" },
        { "likes_replication_sending", "Whether this site is receiving ours" },
        { "likes_replication_lost", "Whether it stayed away too long, and must be linked afresh" },
        { "likes_replication_lag_seconds", "How long it has lacked something of ours" },
        { "likes_replication_lag_bytes", "How much of our log it has not confirmed" },
        { "likes_replication_kept_bytes", "How much of our log is kept on disk for it" },
    };
    for (size_t gauge = 0; gauge < COUNT_OF(gauges) && peers.count; gauge++) {
        const struct family family = family_begin(out, "gauge", gauges[gauge][0], gauges[gauge][1]);
        for (const struct like_peer *peer = peers.items; peer < peers.items + peers.count; peer++) {
            const double values[COUNT_OF(gauges)] = {
                text_equal(peer->receiving, "up"), text_equal(peer->sending, "up"),
                text_equal(peer->sending, "lost"), peer->lag_seconds,
                (double)peer->lag_bytes,           (double)peer->kept_bytes,
            };
            family_add(family, LABELS({ "peer", peer->name }), values[gauge]);
        }
    }
}

enum status metrics_serve(struct request *req)
{
    const char *own_key = req->settings->likes.metrics_key;
    const enum status st = scrape_begin(req, "likes", own_key ? own_key : req->settings->metrics.key);
    if (st != ST_OK)
        return st;
    struct buf *out = &req->body;
    struct like_peers peers = { 0 };
    db_retry(req->stores->primary);
    const bool database_answers = like_peers_load(req->stores->primary, req->arena, &peers) == ST_OK;
    exposition_add_counters(out, counters, metrics_in_use()->counters);
    family_add_timing(family_begin(out, "histogram", "likes_request_seconds", "Time to answer a GraphQL request"), NULL,
                      &metrics_in_use()->graphql);
    exposition_add_gauge(out, "likes_database_up", "Whether PostgreSQL answers", database_answers);
    add_peers(out, peers);
    return ST_OK;
}
