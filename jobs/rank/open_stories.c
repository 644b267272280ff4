#include "jobs/rank/open_stories.h"

#include <math.h>
#include <stdlib.h>

#define MEMORY_MAX (1024 * MIB)

enum { LEADING_TERMS = 10 }; /* by which a story is found, and looks for others */

struct open_stories *open_stories_create(void)
{
    struct open_stories *open = calloc(1, sizeof *open);
    if (open) {
        open->arena = arena_make(MEMORY_MAX);
        open->vocabulary.arena = open->places.arena = &open->arena;
        for (size_t i = 1; i < COUNT_OF(open->logarithms); i++)
            open->logarithms[i] = logf((float)i);
    }
    return open;
}

void open_stories_free(struct open_stories *open)
{
    if (open)
        arena_free(&open->arena);
    free(open);
}

static struct vocabulary_entry *entry_of(const struct open_stories *open, struct profile_term term)
{
    return &open->vocabulary.entries[term.key];
}

static void count_story(struct open_stories *open, const struct story_profile *story, int sign)
{
    open->stories += sign;
    open->crowd = logf((float)(open->stories + UNSEEN_STORIES));
    open->articles += sign * story->articles;
    for (size_t i = 0; i < story->count; i++)
        entry_of(open, story->terms[i])->stories += (uint32_t)sign;
}

struct story_profile *open_stories_add(struct open_stories *open, const struct story_profile *profile)
{
    struct arena *arena = &open->arena;
    const size_t place = open->count;
    struct story_profile *items = arena_grow_array(arena, open->items, place, &open->capacity, sizeof *items);
    float *votes = arena_grow_array(arena, open->votes, place, &open->vote_capacity, sizeof *votes);
    struct profile_term *terms =
        arena_alloc_array(arena, profile->articles > 1 ? PROFILE_TERMS_MAX : profile->count, sizeof *terms);
    if (!items || !votes || !terms || !id_map_put(&open->places, profile->id, place))
        return NULL;
    for (size_t i = 0; i < profile->count; i++) {
        uint32_t number = 0;
        if (!vocabulary_number(&open->vocabulary, profile->terms[i].key, &number))
            return NULL;
        terms[i] = profile->terms[i];
        terms[i].key = number & KEY_BITS;
    }
    open->items = items;
    open->votes = votes;
    open->count++;
    items[place] = *profile;
    items[place].terms = terms;
    count_story(open, &items[place], 1);
    return &items[place];
}

void open_stories_export(const struct open_stories *open, const struct story_profile *story, struct story_profile *out)
{
    struct profile_term *terms = out->terms;
    for (size_t i = 0; i < story->count; i++) {
        terms[i] = story->terms[i];
        terms[i].key = entry_of(open, story->terms[i])->key & KEY_BITS;
    }
    *out = *story;
    out->terms = terms;
}

struct story_profile *open_stories_find(const struct open_stories *open, int64_t id)
{
    size_t place = 0;
    return id_map_get(&open->places, id, &place) && open->items[place].articles ? &open->items[place] : NULL;
}

void open_stories_close(struct open_stories *open, struct story_profile *story)
{
    count_story(open, story, -1);
    story->articles = 0;
}

/* By insertion, as they are few and mostly in order. */
static void sort_terms(const struct open_stories *open, struct profile_term *terms, size_t count)
{
    float weights[2 * PROFILE_TERMS_MAX];
    for (size_t i = 0; i < count; i++) {
        const struct profile_term term = terms[i];
        const float weight = open_stories_weigh(open, term);
        size_t at = i;
        for (; at && weights[at - 1] < weight; at--) {
            weights[at] = weights[at - 1];
            terms[at] = terms[at - 1];
        }
        weights[at] = weight;
        terms[at] = term;
    }
}

void open_stories_sort(const struct open_stories *open, struct story_profile *story)
{
    sort_terms(open, story->terms, story->count);
}

static size_t unite_terms(const struct open_stories *open, const struct story_profile *a, const struct story_profile *b,
                          struct profile_term *out)
{
    size_t count = 0;
    for (size_t i = 0; i < a->count + b->count; i++) {
        const struct profile_term term = i < a->count ? a->terms[i] : b->terms[i - a->count];
        float *sum = open_stories_scratch(open, term);
        if (*sum == 0)
            out[count++] = term;
        *sum += term.weight;
    }
    for (size_t i = 0; i < count; i++) {
        float *sum = open_stories_scratch(open, out[i]);
        out[i].weight = *sum;
        *sum = 0;
    }
    sort_terms(open, out, count);
    return count < PROFILE_TERMS_MAX ? count : PROFILE_TERMS_MAX;
}

bool open_stories_merge(struct open_stories *open, struct story_profile *from, struct story_profile *into)
{
    struct profile_term *terms =
        into->articles > 1 ? into->terms : arena_alloc_array(&open->arena, PROFILE_TERMS_MAX, sizeof *terms);
    if (!terms)
        return false;
    struct profile_term united[2 * PROFILE_TERMS_MAX];
    const int64_t articles = into->articles + from->articles;
    const struct story_profile whole = {
        .id = into->id,
        .articles = articles,
        .publisher = into->publisher == from->publisher ? into->publisher : 0,
        .mean_at = into->mean_at + (from->mean_at - into->mean_at) * from->articles / articles,
        .latest_at = into->latest_at > from->latest_at ? into->latest_at : from->latest_at,
        .count = unite_terms(open, into, from, united),
        .terms = terms,
    };
    open_stories_close(open, from);
    open_stories_close(open, into);
    memcpy(terms, united, whole.count * sizeof *terms);
    *into = whole;
    count_story(open, into, 1);
    return true;
}

void open_stories_post(struct open_stories *open, const struct story_profile *story)
{
    for (size_t i = 0; i < story->count && i < LEADING_TERMS; i++)
        vocabulary_post(&open->vocabulary, story->terms[i].key, (uint32_t)(story - open->items));
}

/* Returns how many stories got a vote. */
static size_t vote(struct open_stories *open, const struct story_profile *story, uint32_t *places)
{
    size_t count = 0;
    for (size_t i = 0; i < story->count && i < LEADING_TERMS; i++) {
        const struct vocabulary_entry *entry = entry_of(open, story->terms[i]);
        const float weight = open_stories_weigh(open, story->terms[i]);
        for (size_t j = 0; j < vocabulary_posting_count(entry); j++) {
            float *votes = &open->votes[entry->postings[j]];
            if (*votes == 0)
                places[count++] = entry->postings[j];
            *votes += weight * weight;
        }
    }
    return count;
}

size_t open_stories_near(struct open_stories *open, const struct story_profile *story,
                         struct story_profile *out[CANDIDATES_MAX])
{
    uint32_t places[LEADING_TERMS * POSTINGS_MAX];
    const size_t place_count = vote(open, story, places);
    float best[CANDIDATES_MAX];
    size_t count = 0;
    for (size_t i = 0; i < place_count; i++) {
        struct story_profile *other = &open->items[places[i]];
        const float votes = open->votes[places[i]];
        open->votes[places[i]] = 0;
        if ((count == CANDIDATES_MAX && votes <= best[count - 1]) || other == story || !other->articles)
            continue;
        size_t at = count < CANDIDATES_MAX ? count++ : count - 1;
        for (; at && best[at - 1] < votes; at--) {
            best[at] = best[at - 1];
            out[at] = out[at - 1];
        }
        best[at] = votes;
        out[at] = other;
    }
    return count;
}
