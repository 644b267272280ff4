#include "app/core/taste.h"

#include <math.h>
#include <stdlib.h>

#include "app/core/category.h"

#define HALF_LIFE (14.0 * DAY)
#define KEPT_PER_SIGNAL 0.93 /* so half is gone after ten clicks */
#define FAINTEST 0.05

double taste_reading_signal(int64_t seconds)
{
    return seconds < 5 ? -0.6 : seconds < 20 ? 0 : seconds < 90 ? 1 : 2;
}

static int strongest_first(const void *a, const void *b)
{
    const double first = ((const struct interest *)a)->weight;
    const double second = ((const struct interest *)b)->weight;
    return (first < second) - (first > second);
}

static void scale(struct taste *taste, double factor)
{
    qsort(taste->interests, taste->count, sizeof taste->interests[0], strongest_first);
    for (size_t i = 0; i < taste->count; i++)
        taste->interests[i].weight *= factor;
    while (taste->count && taste->interests[taste->count - 1].weight < FAINTEST)
        taste->count--;
}

void taste_fade(struct taste *taste, unix_time now)
{
    if (taste->count && now > taste->at)
        scale(taste, exp2((double)(taste->at - now) / HALF_LIFE));
    taste->at = now;
}

/* Its index, or the count. */
static size_t find(const struct taste *taste, const char *topic, int64_t publisher_id)
{
    size_t at = 0;
    while (at < taste->count &&
           (taste->interests[at].publisher_id != publisher_id || !text_equal(taste->interests[at].topic, topic)))
        at++;
    return at;
}

static void add(struct taste *taste, const char *topic, int64_t publisher_id, double weight)
{
    size_t at = find(taste, topic, publisher_id);
    if (at == taste->count) {
        if (weight <= 0)
            return;
        at = taste->count < TASTE_MAX ? taste->count++ : TASTE_MAX - 1;
        taste->interests[at] = (struct interest){ topic, publisher_id, 0 };
    }
    taste->interests[at].weight += weight;
    scale(taste, 1);
}

void taste_learn(struct taste *taste, struct text_list topics, int64_t publisher_id, double signal)
{
    scale(taste, signal > 0 ? pow(KEPT_PER_SIGNAL, signal) : 1);
    for (size_t i = 0; i < topics.count; i++) /* the first is what it is most about */
        if (!text_equal(topics.items[i], CATEGORY_GENERAL))
            add(taste, topics.items[i], 0, i ? signal / 2 : signal);
    add(taste, NULL, publisher_id, signal);
}

double taste_weight(const struct taste *taste, const char *topic, int64_t publisher_id)
{
    const size_t at = find(taste, topic, publisher_id);
    return at < taste->count ? taste->interests[at].weight : 0;
}
