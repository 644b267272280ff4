#include "app/core/metrics.h"

#include <time.h>

#include "app/core/crypto.h"

const int64_t timing_bounds_us[TIMING_BOUNDS] = { 100,   250,   500,    1000,   2500,   5000,    10000,
                                                  25000, 50000, 100000, 250000, 500000, 1000000, 5000000 };

static struct metrics own;
static struct metrics *in_use = &own;

struct metrics *metrics_in_use(void)
{
    return in_use;
}

void metrics_use(struct metrics *metrics)
{
    in_use = metrics ? metrics : &own;
}

void metrics_count(enum counter counter, uint64_t amount)
{
    atomic_fetch_add_explicit(&in_use->counters[counter], amount, memory_order_relaxed);
}

struct route_meter *metrics_route(const char *name, bool claim)
{
    const uint64_t key = hash_quick(span_of(name), 0) | UINT64_C(1) << 63;
    for (uint64_t step = 0; step < METERED_ROUTES; step++) {
        struct route_meter *meter = &in_use->routes[(key + step) % METERED_ROUTES];
        uint64_t found = atomic_load_explicit(&meter->key, memory_order_relaxed);
        if (!found && !claim)
            break;
        if ((!found && atomic_compare_exchange_strong(&meter->key, &found, key)) || found == key)
            return meter;
    }
    return NULL;
}

int64_t metrics_clock_us(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

void timing_add(struct timing *timing, int64_t took_us)
{
    size_t bucket = 0;
    while (bucket < TIMING_BOUNDS && took_us > timing_bounds_us[bucket])
        bucket++;
    atomic_fetch_add_explicit(&timing->buckets[bucket], 1, memory_order_relaxed);
    atomic_fetch_add_explicit(&timing->total_us, (uint64_t)took_us, memory_order_relaxed);
}
