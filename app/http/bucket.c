#include "app/http/bucket.h"

#define NS_PER_MS INT64_C(1000000)
#define NS_PER_SECOND (1000 * NS_PER_MS)
#define MINUTE_NS (60 * NS_PER_SECOND)

enum { PLACES_PER_CLIENT = 4, REPORTS_PER_ALLOWANCE = 10, MINUTE_MS = 60000 };

struct rate_bucket *bucket_find(struct shared *shared, uint64_t client)
{
    const size_t sets = COUNT_OF(shared->buckets) / PLACES_PER_CLIENT;
    struct rate_bucket *places = &shared->buckets[client % sets * PLACES_PER_CLIENT];
    struct rate_bucket *fullest = places;
    for (size_t i = 0; i < PLACES_PER_CLIENT; i++) {
        if (places[i].client == client)
            return &places[i];
        if (places[i].full_at_ns < fullest->full_at_ns)
            fullest = &places[i];
    }
    if (atomic_exchange(&fullest->client, client) != client) {
        fullest->full_at_ns = 0;
        fullest->minute = 0;
    }
    return fullest;
}

/* How much of the allowance is spent, as time. More than there can be is left from before the clock was set back. */
static int64_t spent_ns(int64_t full_at_ns, int64_t now_ns)
{
    const int64_t spent = full_at_ns - now_ns;
    return spent > 0 && spent <= 2 * MINUTE_NS ? spent : 0;
}

int64_t bucket_spend(struct rate_bucket *bucket, int64_t rate, int64_t now_ms)
{
    const int64_t now_ns = now_ms * NS_PER_MS;
    int64_t full_at_ns = bucket->full_at_ns;
    for (;;) {
        const int64_t spent = spent_ns(full_at_ns, now_ns) + MINUTE_NS / rate;
        if (spent > MINUTE_NS)
            return (spent - MINUTE_NS + NS_PER_SECOND - 1) / NS_PER_SECOND;
        if (atomic_compare_exchange_weak(&bucket->full_at_ns, &full_at_ns, now_ns + spent))
            return 0;
    }
}

int64_t bucket_due_report(struct rate_bucket *bucket, int64_t rate, int64_t now_ms)
{
    const uint32_t minute = (uint32_t)(now_ms / MINUTE_MS);
    if (bucket->minute != minute && atomic_exchange(&bucket->minute, minute) != minute) {
        bucket->unreported = 0;
        bucket->known_total = 0;
    }
    if (++bucket->unreported * (int64_t)REPORTS_PER_ALLOWANCE < rate)
        return 0;
    const int64_t due = atomic_exchange(&bucket->unreported, 0);
    bucket->known_total += due;
    return due;
}

void bucket_learn_total(struct rate_bucket *bucket, int64_t rate, int64_t now_ms, int64_t total)
{
    /* A report of ours that is still on its way makes this too low, never too high, and the next one mends it. */
    int64_t known = bucket->known_total;
    while (total > known && !atomic_compare_exchange_weak(&bucket->known_total, &known, total))
        continue;
    const int64_t elsewhere = total - known;
    if (elsewhere <= 0)
        return;
    const int64_t now_ns = now_ms * NS_PER_MS;
    int64_t full_at_ns = bucket->full_at_ns;
    int64_t spent = 0;
    do {
        spent = spent_ns(full_at_ns, now_ns) + (elsewhere < rate ? elsewhere : rate) * (MINUTE_NS / rate);
        spent = spent < MINUTE_NS ? spent : MINUTE_NS;
    } while (!atomic_compare_exchange_weak(&bucket->full_at_ns, &full_at_ns, now_ns + spent));
}
