#include "jobs/rank/cluster.h"

#include <math.h>
#include <stdlib.h>

#include "jobs/rank/open_stories.h"

/* The cosine that two stories need is the product of these; see needed_here() and needed_between(). */
#define COSINE_PER_CROWD 0.047F
#define CROWD_MAX 9.0F /* of about 8,000 stories; past that, even true matches would fall short */
#define DENSITY_POWER (-0.2F)
#define DENSITY_MAX 8.0F
#define DENSITY_DOUBT 20.0F /* lone stories that are added to the count, so that the first few decide little */
#define LARGER_POWER (-0.1F)
#define SMALLER_POWER 0.2F
#define SIZE_MAX_COUNTED 100.0F
#define DOUBLING_TIME (2.5F * DAY)
#define SAME_PUBLISHER 1.1F
#define THIN_DOUBT 0.2F /* the part of its cosine that a thin match loses where every article is alone */

enum { THIN_WORDS = 2 };

struct clusterer {
    struct open_stories *open;
    int64_t window;
    unix_time swept_at;
};

struct clusterer *clusterer_create(int64_t window)
{
    struct clusterer *clusterer = malloc(sizeof *clusterer);
    struct open_stories *open = clusterer ? open_stories_create() : NULL;
    if (!open) {
        free(clusterer);
        return NULL;
    }
    *clusterer = (struct clusterer){ open, window, TIME_NONE };
    return clusterer;
}

void clusterer_free(struct clusterer *clusterer)
{
    if (clusterer)
        open_stories_free(clusterer->open);
    free(clusterer);
}

static float density_of(const struct open_stories *open)
{
    return ((float)open->articles + DENSITY_DOUBT) / ((float)open->stories + DENSITY_DOUBT);
}

/* The more stories there are, the closer the best match that chance alone gives. The more articles a story has on this
 * site, the likelier that a new one belongs to some story. */
static float needed_here(const struct open_stories *open)
{
    const float density = density_of(open);
    return COSINE_PER_CROWD * fminf(open->crowd, CROWD_MAX) * powf(fminf(density, DENSITY_MAX), DENSITY_POWER);
}

/* A large story is the likelier home. But averaging takes the noise out of both sides, so two large stories look alike
 * more readily than two articles. A publisher's own headlines share its habits. */
static float needed_between(const struct story_profile *a, const struct story_profile *b)
{
    const float larger = fminf(fmaxf((float)a->articles, (float)b->articles), SIZE_MAX_COUNTED);
    const float smaller = fminf(fminf((float)a->articles, (float)b->articles), SIZE_MAX_COUNTED);
    return powf(larger, LARGER_POWER) * powf(smaller, SMALLER_POWER) *
           exp2f((float)llabs(a->mean_at - b->mean_at) / DOUBLING_TIME) *
           (a->publisher && a->publisher == b->publisher ? SAME_PUBLISHER : 1);
}

/* Leaves the story's weights in the vocabulary's scratch, and returns their length as a vector. */
static float spread(const struct open_stories *open, const struct story_profile *story)
{
    float squares = 0;
    for (size_t i = 0; i < story->count; i++) {
        const float weight = open_stories_weigh(open, story->terms[i]);
        *open_stories_scratch(open, story->terms[i]) = weight;
        squares += weight * weight;
    }
    return sqrtf(squares);
}

/* With the story that is spread. Slight words alone are no evidence, and between two articles nor is one word.
 * A short headline gets a high cosine from a word or two, which on a site with little shared coverage is chance. */
static float cosine(const struct open_stories *open, float spread_length, const struct story_profile *other)
{
    float product = 0;
    float squares = 0;
    size_t shared = 0;
    size_t telling = 0;
    for (size_t i = 0; i < other->count; i++) {
        const float weight = open_stories_weigh(open, other->terms[i]);
        const float spread_weight = *open_stories_scratch(open, other->terms[i]);
        product += weight * spread_weight;
        squares += weight * weight;
        shared += spread_weight > 0;
        telling += spread_weight > 0 && !other->terms[i].slight;
    }
    if (!telling || (shared == 1 && other->articles == 1))
        return 0;
    const float belief = telling > THIN_WORDS ? 1 : 1 - THIN_DOUBT / density_of(open);
    return belief * product / (spread_length * sqrtf(squares));
}

/* A word of its headline; or a name or number, unless that may be only their one publisher's own. */
static bool has_key_word_of(const struct story_profile *story, const struct story_profile *lone)
{
    const bool takes_names = story->publisher != lone->publisher;
    for (size_t at = 0; lone->articles == 1 && at < lone->count; at++) {
        const struct profile_term term = lone->terms[at];
        const bool is_key = !term.slight && (takes_names ? term.weight > BODY_WEIGHT : term.weight >= HEADLINE_WEIGHT);
        for (size_t i = 0; is_key && i < story->count; i++)
            if (story->terms[i].key == term.key)
                return true;
    }
    return false;
}

/* Summaries can be alike for no better reason than a feed's footer. */
static bool share_a_subject(const struct story_profile *a, const struct story_profile *b)
{
    return (a->articles > 1 && b->articles > 1) || has_key_word_of(a, b) || has_key_word_of(b, a);
}

static struct story_profile *find_match(const struct clusterer *clusterer, const struct story_profile *story)
{
    struct open_stories *open = clusterer->open;
    struct story_profile *candidates[CANDIDATES_MAX];
    const size_t count = open_stories_near(open, story, candidates);
    const float length = spread(open, story);
    struct story_profile *match = NULL;
    float best = needed_here(open);
    for (size_t i = 0; i < count; i++) {
        if (llabs(story->mean_at - candidates[i]->mean_at) > clusterer->window)
            continue;
        const float fit = cosine(open, length, candidates[i]) / needed_between(story, candidates[i]);
        if (fit > best && share_a_subject(story, candidates[i])) {
            best = fit;
            match = candidates[i];
        }
    }
    for (size_t i = 0; i < story->count; i++)
        *open_stories_scratch(open, story->terms[i]) = 0;
    return match;
}

static bool outlives(const struct story_profile *a, const struct story_profile *b)
{
    if (a->articles != b->articles)
        return a->articles > b->articles;
    return a->mean_at != b->mean_at ? a->mean_at < b->mean_at : a->id < b->id;
}

enum status clusterer_add(struct clusterer *clusterer, const struct article_text *article, struct merge_list *merges)
{
    struct open_stories *open = clusterer->open;
    struct story_profile *story = open_stories_find(open, article->id);
    if ((story && story->articles > 1) || merge_list_has(merges, article->id))
        return ST_OK;
    if (story)
        open_stories_close(open, story);

    struct profile_term terms[PROFILE_TERMS_MAX];
    struct story_profile profile = { .terms = terms };
    profile_of_article(article, &profile);
    story = open_stories_add(open, &profile);
    if (!story)
        return ST_NO_MEMORY;
    open_stories_sort(open, story);
    for (struct story_profile *match; (match = find_match(clusterer, story));) {
        struct story_profile *into = outlives(story, match) ? story : match;
        struct story_profile *from = into == story ? match : story;
        if (!merge_list_add(merges, from->id, into->id) || !open_stories_merge(open, from, into))
            return ST_NO_MEMORY;
        story = into;
    }
    open_stories_post(open, story);
    return arena_status(&open->arena);
}

static enum status reopen(struct open_stories *open, const struct story_profile *profile)
{
    const struct story_profile *story = open_stories_add(open, profile);
    if (!story)
        return ST_NO_MEMORY;
    open_stories_post(open, story);
    return arena_status(&open->arena);
}

enum status clusterer_restore(struct clusterer *clusterer, const struct story_profile *profile)
{
    struct story_profile *old = open_stories_find(clusterer->open, profile->id);
    if (old)
        open_stories_close(clusterer->open, old);
    return profile->articles ? reopen(clusterer->open, profile) : ST_OK;
}

bool clusterer_profile(const struct clusterer *clusterer, int64_t id, struct story_profile *out)
{
    const struct story_profile *story = open_stories_find(clusterer->open, id);
    if (story)
        open_stories_export(clusterer->open, story, out);
    return story != NULL;
}

static int compare_latest(const void *left, const void *right)
{
    const struct story_profile *a = left;
    const struct story_profile *b = right;
    return a->latest_at != b->latest_at ? (a->latest_at > b->latest_at) - (a->latest_at < b->latest_at)
                                        : (a->id > b->id) - (a->id < b->id);
}

/* Those that stay move to `fresh`, and so leave the others' words and memory behind. It spoils `old`. */
static enum status keep_latest(struct open_stories *old, unix_time since, struct open_stories *fresh)
{
    if (old->count)
        qsort(old->items, old->count, sizeof *old->items, compare_latest);
    size_t later[2] = { 0 }; /* by whether they have several articles */
    for (size_t i = 0; i < old->count; i++)
        later[old->items[i].articles > 1] += old->items[i].articles > 0;
    enum status st = ST_OK;
    for (const struct story_profile *story = old->items; st == ST_OK && story < old->items + old->count; story++) {
        if (!story->articles || later[story->articles > 1]-- > OPEN_STORIES_MAX || story->latest_at < since)
            continue;
        struct profile_term terms[PROFILE_TERMS_MAX];
        struct story_profile profile = { .terms = terms };
        open_stories_export(old, story, &profile);
        st = reopen(fresh, &profile);
    }
    return st;
}

enum status clusterer_advance(struct clusterer *clusterer, unix_time now)
{
    if (clusterer->swept_at == TIME_NONE)
        clusterer->swept_at = now;
    const bool is_full = clusterer->open->count >= (size_t)3 * OPEN_STORIES_MAX;
    if (!is_full && now - clusterer->swept_at < clusterer->window / 2)
        return ST_OK;
    struct open_stories *fresh = open_stories_create();
    if (!fresh)
        return ST_NO_MEMORY;
    const enum status st = keep_latest(clusterer->open, now - clusterer->window, fresh);
    open_stories_free(clusterer->open);
    clusterer->open = fresh;
    clusterer->swept_at = now;
    return st;
}
