#include "app/http/rate_limit.h"

#include "app/http/bucket.h"
#include "app/http/client.h"
#include <inttypes.h>

/* Few enough that hundreds of IPv4 addresses share each value, so that what Redis holds names nobody. */
enum { REPORTED_BITS = 24 };

/* A key that is not listed counts for nothing, or a client could have a new allowance for each that it made up. */
static const char *listed_key(const struct request *req)
{
    const struct text_list keys = req->settings->limits.keys;
    const struct span given = keys.count ? request_bearer(req) : span_of(NULL);
    for (size_t i = 0; given.len && i < keys.count; i++)
        if (secrets_equal(span_of(keys.items[i]), given))
            return keys.items[i];
    return NULL;
}

static uint64_t sender_hash(const struct request *req, const char *key, uint64_t seed)
{
    return key ? hash_quick(span_of(key), seed) : client_hash(req->client, seed);
}

enum status rate_limit_check(struct request *req)
{
    const char *key = listed_key(req);
    const int64_t rate = key ? req->settings->limits.key_rate : req->settings->limits.rate;
    if (!rate)
        return ST_OK;
    struct shared *shared = req->stores->shared;
    struct rate_bucket *bucket = bucket_find(shared, sender_hash(req, key, shared->salt));
    const int64_t now_ms = clock_now_ms();
    req->retry_after = bucket_spend(bucket, rate, now_ms);
    if (req->retry_after) {
        req->status = HTTP_TOO_MANY_REQUESTS;
        return status_fail(ST_DENIED, "more than %" PRId64 " requests a minute %s; try again in %" PRId64 " s", rate,
                           key ? "with this key" : "from this address", req->retry_after);
    }
    req->rate_report = (struct rate_report){ bucket, key, rate, bucket_due_report(bucket, rate, now_ms) };
    return ST_OK;
}

void rate_limit_report(struct request *req)
{
    const struct rate_report *report = &req->rate_report;
    if (!report->count || !req->stores->redis_master)
        return;
    const uint32_t minute = report->bucket->minute;
    const uint64_t sender = sender_hash(req, report->key, minute) >> (64 - REPORTED_BITS);
    const struct span counter = span_of(arena_printf(req->arena, "rate:%" PRIu32 ":%" PRIx64, minute, sender));
    struct pipeline pipeline = pipeline_make(req->arena);
    pipeline_add(&pipeline, span_of("INCRBY"), counter, pipeline_number(&pipeline, report->count));
    pipeline_add(&pipeline, span_of("EXPIRE"), counter, pipeline_number(&pipeline, 2 * MINUTE));
    struct redis_value replies;
    if (redis_run(req->stores->redis_master, &pipeline, &replies) == ST_OK && report->bucket->minute == minute)
        bucket_learn_total(report->bucket, report->rate, clock_now_ms(), redis_item(replies, 0).number);
}
