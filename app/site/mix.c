#include "app/site/mix.h"

#include <stdlib.h>

#include "app/http/bucket.h"
#include "app/site/choices.h"
#include "app/site/lane.h"

/* Shares of a page, in percent. Breaking news comes on top of the hundred, while there is some. */
enum { SHARE_BREAKING = 35, SHARE_INTERESTS = 78, SHARE_UNFAMILIAR = 12, SHARE_TRENDING = 10 };

/* In clicks. A profile starts with some interest in everything, so that one click does not take over the page. */
#define WORTH_OF_FOLLOWING 5.0
#define WORTH_OF_EVERYTHING 1.5

enum { TOPIC_LANES = 12, MOST_LANES = TOPIC_LANES + 5, LOOK_AHEAD = 3 };

#define STALE (3 * DAY) /* behind the region's newest: a quiet topic then gives up its share */

struct mixer {
    struct request *req;
    const struct profile *profile; /* or NULL */
    struct lane lanes[MOST_LANES];
    double credits[MOST_LANES];
    size_t lane_count;
    int64_t seen[2 * MIX_RUN]; /* each article's id and then its story's, since a story's may change by a merge */
    size_t seen_count;
    int64_t last_publisher_id;
    unix_time oldest_fresh;
};

bool mix_is_too_busy(const struct request *req)
{
    const int64_t rate = req->settings->limits.personal_rate;
    struct shared *shared = req->stores->shared;
    const int64_t now_ms = clock_now_ms();
    /* A new bucket each second, since a whole allowance may be spent at once. */
    const uint64_t second = hash_quick(span_of("for you"), shared->salt + (uint64_t)now_ms / 1000);
    return rate && bucket_spend(bucket_find(shared, second), rate, now_ms) > 0;
}

enum status mix_begin(struct request *req, struct mix *mix)
{
    enum status st = visitor_token(req, &(const char *){ NULL });
    const bool is_busy = st == ST_OK && mix_is_too_busy(req);
    if (st == ST_OK && !is_busy)
        st = visitor_profile(req, &mix->profile);
    mix->fallback = is_busy ? "busy" : st == ST_NOT_FOUND ? "no_profile" : st == ST_UNAVAILABLE ? "unavailable" : NULL;
    return mix->fallback ? ST_OK : st;
}

static void add_lane(struct mixer *mixer, enum lane_kind kind, struct view view, double weight)
{
    mixer->lanes[mixer->lane_count++] = (struct lane){ .kind = kind, .view = view, .weight = weight };
}

static bool has_topic_lane(const struct mixer *mixer, const char *topic)
{
    for (size_t i = 0; i < mixer->lane_count; i++)
        if (mixer->lanes[i].kind == LANE_TOPIC && text_equal(mixer->lanes[i].view.category, topic))
            return true;
    return false;
}

static void add_topic_lane(struct mixer *mixer, struct view view, const char *topic)
{
    const struct profile *profile = mixer->profile;
    if (!topic || mixer->lane_count == TOPIC_LANES || has_topic_lane(mixer, topic) ||
        text_list_has(profile->muted[CHOICE_TOPIC], topic) || (view.category && !text_equal(view.category, topic)))
        return;
    const bool is_followed = text_list_has(profile->followed[CHOICE_TOPIC], topic);
    add_lane(mixer, LANE_TOPIC, (struct view){ view.region, topic },
             taste_weight(&profile->taste, topic, 0) + (is_followed ? WORTH_OF_FOLLOWING : 0));
}

/* The last two are always LANE_BREAKING and LANE_LATEST. */
static void plan_lanes(struct mixer *mixer, struct view view)
{
    const struct profile *profile = mixer->profile;
    for (size_t i = profile->followed[CHOICE_TOPIC].count; i-- > 0;)
        add_topic_lane(mixer, view, profile->followed[CHOICE_TOPIC].items[i]);
    for (size_t i = 0; i < profile->taste.count; i++)
        add_topic_lane(mixer, view, profile->taste.interests[i].topic);
    const size_t others = profile->followed[CHOICE_PUBLISHER].count + profile->followed[CHOICE_WORD].count;
    if (others)
        add_lane(mixer, LANE_FOLLOWED, view, WORTH_OF_FOLLOWING * (double)(others < 3 ? others : 3));

    double total = 0;
    for (size_t i = 0; i < mixer->lane_count; i++)
        total += mixer->lanes[i].weight;
    const double everything = WORTH_OF_EVERYTHING / (1 + total / WORTH_OF_EVERYTHING);
    for (size_t i = 0; i < mixer->lane_count; i++)
        mixer->lanes[i].weight *= SHARE_INTERESTS / (total + everything);
    if (mixer->lane_count)
        add_lane(mixer, LANE_UNFAMILIAR, view, SHARE_UNFAMILIAR);
    add_lane(mixer, LANE_TRENDING, view, SHARE_TRENDING);
    add_lane(mixer, LANE_BREAKING, view, SHARE_BREAKING);
    add_lane(mixer, LANE_LATEST, view, SHARE_INTERESTS * everything / (total + everything));
}

/* Smooth weighted round robin: any stretch of turns is close to the shares. NULL when every lane has ended. */
static struct lane *next_turn(struct mixer *mixer)
{
    double total = 0;
    size_t best = MOST_LANES;
    for (size_t i = 0; i < mixer->lane_count; i++) {
        total += mixer->lanes[i].weight;
        mixer->credits[i] += mixer->lanes[i].weight;
        if (mixer->lanes[i].weight > 0 && (best == MOST_LANES || mixer->credits[i] > mixer->credits[best]))
            best = i;
    }
    if (best == MOST_LANES)
        return NULL;
    mixer->credits[best] -= total;
    return &mixer->lanes[best];
}

static bool is_unfamiliar(const struct mixer *mixer, const struct article *article)
{
    for (size_t i = 0; i < article->categories.count; i++)
        if (has_topic_lane(mixer, article->categories.items[i]))
            return false;
    return !choices_match(mixer->profile->followed[CHOICE_PUBLISHER], CHOICE_PUBLISHER, article);
}

static bool may_show(const struct mixer *mixer, const struct lane *lane, const struct article *article)
{
    const struct int_list seen = { mixer->seen, mixer->seen_count };
    if (choices_has_id(seen, article->id) || choices_has_id(seen, article->story_id))
        return false;
    return !mixer->profile ||
           (!choices_has_id(mixer->profile->opened, article->story_id) &&
            !text_list_has(article->labels, "sponsored") &&
            (lane->kind != LANE_UNFAMILIAR || is_unfamiliar(mixer, article)) && !choices_hide(mixer->profile, article));
}

/* Of the next few, one from a publisher that the reader likes, and not the one just shown. */
static const struct article *best_ahead(const struct mixer *mixer, const struct lane *lane)
{
    const struct article *best = &lane->stretch.items[lane->passed];
    double best_worth = -1;
    const size_t end = mixer->profile && lane->kind == LANE_TOPIC ? lane->passed + LOOK_AHEAD : 0;
    for (size_t i = lane->passed; i < end && i < lane->stretch.count; i++) {
        const struct article *article = &lane->stretch.items[i];
        const int64_t id = article->publisher.id;
        const double worth = id == mixer->last_publisher_id ? 0 : 1 + taste_weight(&mixer->profile->taste, NULL, id);
        if (worth > best_worth && (i == lane->passed || may_show(mixer, lane, article))) {
            best = article;
            best_worth = worth;
        }
    }
    return best;
}

/* ST_NOT_FOUND when the lane has nothing more to show. */
static enum status draw(struct mixer *mixer, struct lane *lane, const struct article **out)
{
    for (;; lane->passed++) {
        while (lane->passed == lane->stretch.count) {
            const enum status st = lane_advance(mixer->req, mixer->profile, lane);
            if (st != ST_OK) /* only the last lane must be there */
                return st == ST_UNAVAILABLE && lane->kind != LANE_LATEST ? ST_NOT_FOUND : st;
        }
        const struct article *article = &lane->stretch.items[lane->passed];
        const bool is_by_time =
            lane->kind == LANE_TOPIC || lane->kind == LANE_FOLLOWED || lane->kind == LANE_UNFAMILIAR;
        if (is_by_time && article->published_at < mixer->oldest_fresh)
            return ST_NOT_FOUND;
        if (may_show(mixer, lane, article)) {
            *out = best_ahead(mixer, lane);
            return ST_OK;
        }
    }
}

static struct reason reason_for(const struct profile *profile, const struct lane *lane, const struct article *article)
{
    static const char *const plain[] = {
        [LANE_BREAKING] = "breaking",
        [LANE_TRENDING] = "trending",
        [LANE_UNFAMILIAR] = "unfamiliar",
        [LANE_LATEST] = "latest",
    };
    if (lane->kind == LANE_TOPIC) {
        const bool is_followed = text_list_has(profile->followed[CHOICE_TOPIC], lane->view.category);
        return (struct reason){ is_followed ? "followed_topic" : "read_topic", lane->view.category };
    }
    if (lane->kind != LANE_FOLLOWED)
        return (struct reason){ plain[lane->kind], NULL };
    if (choices_match(profile->followed[CHOICE_PUBLISHER], CHOICE_PUBLISHER, article))
        return (struct reason){ "followed_publisher", article->publisher.name };
    const char *words = choices_match(profile->followed[CHOICE_WORD], CHOICE_WORD, article);
    return (struct reason){ words ? "followed_word" : "followed", words };
}

const char *mix_explain(struct arena *arena, const struct catalogue *words, const struct reason *reason)
{
    const bool is_topic = span_ends_fold(span_of(reason->kind), "_topic");
    return catalogue_fill(arena, words, arena_printf(arena, "reason_%s", reason->kind),
                          is_topic ? wording_topic(arena, words, reason->subject) : reason->subject);
}

static enum status resume(struct mixer *mixer, const char *scope, const char *cursor)
{
    struct int_list seen = { 0 };
    enum status st = cursor ? cursor_unpack(mixer->req->arena, scope, cursor, &seen) : ST_OK;
    if (st == ST_OK && (seen.count % 2 || seen.count >= COUNT_OF(mixer->seen)))
        st = cursor_refuse();
    for (; st == ST_OK && mixer->seen_count < seen.count; mixer->seen_count++) {
        mixer->seen[mixer->seen_count] = seen.items[mixer->seen_count];
        if (mixer->seen_count % 2) /* or small pages would all go to the largest share */
            next_turn(mixer);
    }
    if (!cursor && mixer->lane_count > 1) /* breaking news opens the first page */
        mixer->credits[mixer->lane_count - 2] = 100;

    struct lane *latest = &mixer->lanes[mixer->lane_count - 1];
    if (st == ST_OK)
        st = lane_advance(mixer->req, mixer->profile, latest);
    mixer->oldest_fresh = latest->stretch.count ? latest->stretch.items[0].published_at - STALE : 0;
    return st;
}

/* ST_NOT_FOUND when no lane has anything. */
static enum status draw_next(struct mixer *mixer, struct article *article, struct reason *reason)
{
    for (struct lane *lane = NULL; (lane = next_turn(mixer)) != NULL;) {
        const struct article *drawn = NULL;
        const enum status st = draw(mixer, lane, &drawn);
        if (st == ST_OK) {
            *article = *drawn;
            *reason = reason_for(mixer->profile, lane, drawn);
        }
        if (st != ST_NOT_FOUND)
            return st;
        lane->weight = 0;
    }
    return ST_NOT_FOUND;
}

enum status mix_load(struct request *req, struct mix *mix, bool is_personal)
{
    struct listing *listing = &mix->listing;
    const size_t limit = (size_t)listing_limit(&listing->selection);
    const char *scope = arena_printf(req->arena, "for you %s", view_name(listing->selection.view).text);
    struct mixer *mixer = arena_alloc(req->arena, sizeof *mixer);
    struct article *articles = arena_alloc_array(req->arena, limit + 1, sizeof *articles);
    struct reason *reasons = arena_alloc_array(req->arena, limit + 1, sizeof *reasons);
    if (!mixer || !articles || !reasons)
        return arena_status(req->arena);
    mixer->req = req;
    mixer->profile = mix->profile;
    if (is_personal && mix->profile)
        plan_lanes(mixer, listing->selection.view);
    else
        add_lane(mixer, LANE_LATEST, listing->selection.view, 1);
    enum status st = resume(mixer, scope, listing->selection.cursor);

    size_t count = 0;
    while (st == ST_OK && mixer->seen_count < COUNT_OF(mixer->seen)) {
        st = draw_next(mixer, &articles[count], &reasons[count]);
        if (st != ST_OK || count == limit) /* the one past the limit only shows that there is more */
            break;
        mixer->last_publisher_id = articles[count].publisher.id;
        mixer->seen[mixer->seen_count++] = articles[count].id;
        mixer->seen[mixer->seen_count++] = articles[count++].story_id;
    }
    const bool more = st == ST_OK && mixer->seen_count < COUNT_OF(mixer->seen);
    listing->articles = (struct article_page){ .items = articles, .count = count, .more = more };
    listing->next_cursor =
        more ? cursor_pack(req->arena, scope, (struct int_list){ mixer->seen, mixer->seen_count }) : NULL;
    mix->reasons = reasons;
    return st == ST_OK || st == ST_NOT_FOUND ? arena_status(req->arena) : st;
}
