/* open_stories.h - the stories that an article may yet join, found by id or by their words. For cluster.c. */
#ifndef TIDINGS_RANK_OPEN_STORIES_H
#define TIDINGS_RANK_OPEN_STORIES_H

#include <math.h>

#include "app/core/id_map.h"
#include "jobs/rank/profile.h"
#include "jobs/rank/vocabulary.h"

enum {
    CANDIDATES_MAX = 8,
    UNSEEN_STORIES = 100,    /* added to the count, so that a word which a new site's few stories share is still rare */
    UNSEEN_WITH_SLIGHT = 10, /* of those, how many have any given slight word */
};

/* In these profiles a term's key is its number in the vocabulary. They move when a story is added. */
struct open_stories {
    struct arena arena;
    struct vocabulary vocabulary;
    struct id_map places;
    struct story_profile *items; /* one that is closed has no articles */
    size_t count, capacity;
    float *votes; /* by place; all 0 between searches */
    size_t vote_capacity;
    int64_t stories, articles; /* of those that are not closed */
    float crowd;            /* the logarithm of how many stories there are: the rarity of a word that one of them has */
    float logarithms[1024]; /* of the small numbers, as weighing is most of the work */
};

/* NULL for want of memory, here and below. */
struct open_stories *open_stories_create(void);
void open_stories_free(struct open_stories *open);

struct story_profile *open_stories_add(struct open_stories *open, const struct story_profile *profile);

/* The reverse of what open_stories_add() does to a profile. */
void open_stories_export(const struct open_stories *open, const struct story_profile *story, struct story_profile *out);

/* NULL if it is not open. */
struct story_profile *open_stories_find(const struct open_stories *open, int64_t id);

void open_stories_close(struct open_stories *open, struct story_profile *story);

/* Closes `from`. False for want of memory. */
bool open_stories_merge(struct open_stories *open, struct story_profile *from, struct story_profile *into);

/* Puts the weightiest terms first, which a merge does too. */
void open_stories_sort(const struct open_stories *open, struct story_profile *story);

/* Lets the story be found by its first terms. */
void open_stories_post(struct open_stories *open, const struct story_profile *story);

/* The others that share most of its first terms. Returns their number. */
size_t open_stories_near(struct open_stories *open, const struct story_profile *story,
                         struct story_profile *out[CANDIDATES_MAX]);

/* The term's weight times its rarity. That is counted in stories, not articles, or the very words of a big story
 * would come to count for least. */
static inline float open_stories_weigh(const struct open_stories *open, struct profile_term term)
{
    const uint32_t stories = open->vocabulary.entries[term.key].stories + (term.slight ? UNSEEN_WITH_SLIGHT : 0);
    return term.weight *
           (open->crowd - (stories < COUNT_OF(open->logarithms) ? open->logarithms[stories] : logf((float)stories)));
}

static inline float *open_stories_scratch(const struct open_stories *open, struct profile_term term)
{
    return &open->vocabulary.entries[term.key].scratch;
}

#endif
