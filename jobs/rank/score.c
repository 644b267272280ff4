#include "jobs/rank/score.h"

#include <math.h>

#define SPONSORED_WEIGHT 0.1

/* A client's clicks count once for each article and day. So only a story's most opened article speaks for it, and only
 * past the clicks that one client could give it on either side of midnight. */
#define ONE_CLIENT 2.0
#define CLICKS_PER_PUBLISHER 4.0
#define TRENDING_HEAT 1.5 /* publishers after the first, or their worth in clicks */

#define JUMP_SPAN HOUR
#define BREAKING_SPAN (2 * HOUR)
enum { JUMP_LEAST = 3, CALM_SPANS = 3, JUMP_FACTOR = 2 };

static bool is_in_region(struct text_list regions, struct region region)
{
    const size_t len = strlen(region.code);
    for (size_t i = 0; i < regions.count; i++)
        if (strncmp(regions.items[i], region.code, len) == 0 &&
            (!regions.items[i][len] || regions.items[i][len] == '-'))
            return true;
    return region_is_all(region);
}

static bool is_in_view(const struct story_member *member, struct view view)
{
    return is_in_region(member->regions, view.region) &&
           (!view.category || text_list_has(member->categories, view.category));
}

static double decayed(unix_time then, unix_time now, int64_t half_life)
{
    return exp2((double)(then - now) / (double)half_life);
}

static double worth_of_clicks(double clicks)
{
    return fmax(clicks - ONE_CLIENT, 0) / CLICKS_PER_PUBLISHER;
}

/* What a story's articles in one view add up to. Each publisher counts once, however much it writes. */
struct tally {
    unix_time latest_at;
    double weight; /* at that time, by each publisher's latest article */
    int64_t publishers;
    double coverage_heat; /* now, by each publisher's first article */
    double first_heat;    /* the part of that which is the first publisher's */
    double clicks, click_heat;
    int64_t owner;
};

static unix_time latest_in_view(const struct story_facts *story, struct view view)
{
    unix_time latest = TIME_NONE;
    for (size_t i = 0; i < story->count; i++)
        if (story->members[i].published_at > latest && is_in_view(&story->members[i], view))
            latest = story->members[i].published_at;
    return latest;
}

/* Adds the articles of one publisher, and returns the first article of the next. */
static const struct story_member *add_publisher(struct tally *tally, const struct story_member *member,
                                                const struct story_member *end, struct view view, unix_time now)
{
    const int64_t publisher = member->publisher;
    double weight = 0;
    bool counted = false;
    for (; member < end && member->publisher == publisher; member++) {
        if (!is_in_view(member, view))
            continue;
        weight = fmax(weight, (member->sponsored ? SPONSORED_WEIGHT : 1) *
                                  decayed(member->published_at, tally->latest_at, TOP_HALF_LIFE));
        if (!tally->publishers)
            tally->owner = publisher;
        if (member->sponsored)
            continue;
        tally->clicks = fmax(tally->clicks, member->clicks);
        tally->click_heat = fmax(tally->click_heat, member->heat);
        if (!counted) {
            const double heat = fmin(decayed(member->published_at, now, TRENDING_HALF_LIFE), 1);
            tally->first_heat = tally->publishers ? fmin(tally->first_heat, heat) : heat;
            tally->coverage_heat += heat;
            tally->publishers++;
            counted = true;
        }
    }
    tally->weight += weight;
    return member;
}

struct score score_in_view(const struct story_facts *story, struct view view, unix_time now)
{
    struct tally tally = { .latest_at = latest_in_view(story, view) };
    const struct story_member *end = story->members + story->count;
    for (const struct story_member *member = story->members; member < end;)
        member = add_publisher(&tally, member, end, view, now);

    /* Breadth and attention multiply the weight by their roots, so that neither keeps an old story up for long. */
    const double weight =
        tally.weight * sqrt(fmax((double)tally.publishers, 1)) * sqrt(sqrt(1 + worth_of_clicks(tally.clicks)));
    const double heat = tally.coverage_heat - tally.first_heat + worth_of_clicks(tally.click_heat);
    return (struct score){
        .top = tally.latest_at + llround(log2(weight) * TOP_HALF_LIFE),
        .trending_until =
            heat > TRENDING_HEAT ? now + llround(log2(heat / TRENDING_HEAT) * TRENDING_HALF_LIFE) : TIME_NONE,
        .owner = tally.publishers > 1 ? 0 : tally.owner,
    };
}

/* A jump is enough publishers within the hour, at well over the rate of the hours before. Enough grows with the site.
 */
unix_time score_breaking_until(const struct story_facts *story, int64_t site_publishers, unix_time now)
{
    int64_t joined = 0;
    int64_t joined_before = 0;
    int64_t publisher = 0;
    unix_time latest = TIME_NONE;
    for (const struct story_member *member = story->members; member < story->members + story->count; member++) {
        if (member->sponsored || member->publisher == publisher)
            continue;
        publisher = member->publisher;
        const int64_t age = now - member->published_at;
        if (age < JUMP_SPAN && !member->backlog) {
            joined++;
            latest = member->published_at > latest ? member->published_at : latest;
        } else if (age < (1 + CALM_SPANS) * JUMP_SPAN) {
            joined_before++;
        }
    }
    const bool jumped = joined >= JUMP_LEAST && (double)joined >= floor(log2((double)site_publishers)) &&
                        joined * CALM_SPANS > JUMP_FACTOR * joined_before;
    return jumped ? latest + BREAKING_SPAN : TIME_NONE;
}
