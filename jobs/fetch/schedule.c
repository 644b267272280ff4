#include "jobs/fetch/schedule.h"

#include <stdlib.h>

enum { HISTORY_KEPT = 12 };

static const struct {
    int64_t interval;
    size_t articles; /* at least this many... */
    int64_t within;  /* ...this recently */
} tiers[] = {
    [TIER_HIGH] = { 5 * MINUTE, HISTORY_KEPT, DAY },
    [TIER_MEDIUM] = { 15 * MINUTE, 7, 7 * DAY },
    [TIER_LOW] = { 30 * MINUTE, 1, 30 * DAY },
    [TIER_DORMANT] = { HOUR, 0, 0 },
};

static int newest_first(const void *left, const void *right)
{
    const unix_time a = *(const unix_time *)left;
    const unix_time b = *(const unix_time *)right;
    return (a < b) - (a > b);
}

struct int_list schedule_merge_history(struct arena *arena, struct int_list history, struct int_list arrivals)
{
    const size_t count = history.count + arrivals.count;
    unix_time *times = arrivals.count ? arena_alloc_array(arena, count, sizeof *times) : NULL;
    if (!times)
        return history;
    for (size_t i = 0; i < count; i++)
        times[i] = i < history.count ? history.items[i] : arrivals.items[i - history.count];
    qsort(times, count, sizeof *times, newest_first);
    return (struct int_list){ times, count < HISTORY_KEPT ? count : HISTORY_KEPT };
}

enum tier schedule_tier(struct int_list history, unix_time now)
{
    for (enum tier tier = TIER_HIGH; tier < TIER_DORMANT; tier++) {
        const size_t articles = tiers[tier].articles;
        if (history.count >= articles && history.items[articles - 1] > now - tiers[tier].within)
            return tier;
    }
    /* A feed that has never had an item may just be new. */
    return history.count ? TIER_DORMANT : TIER_LOW;
}

enum tier schedule_pace(enum source_kind kind, enum tier tier)
{
    return kind != SOURCE_PAGE ? tier : tier <= TIER_MEDIUM ? TIER_MEDIUM : TIER_DORMANT;
}

int64_t schedule_net(int64_t delay, unix_time pushed_until, unix_time now)
{
    if (pushed_until <= now + delay)
        return delay;
    const int64_t net = NET_INTERVAL + random_between(-NET_INTERVAL / 10, NET_INTERVAL / 10);
    return net < pushed_until - now ? net : pushed_until - now;
}

int64_t schedule_delay(enum tier tier, int64_t failures)
{
    int64_t delay = tiers[tier].interval;
    for (int64_t failure = 1; failure < failures && delay < LONGEST_BACKOFF; failure++)
        delay *= 2;
    if (delay > LONGEST_BACKOFF)
        delay = LONGEST_BACKOFF;
    return delay + random_between(-delay / 10, delay / 10);
}
