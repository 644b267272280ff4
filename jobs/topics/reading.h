/* reading.h - an article's text as evidence of its category: its keywords' scores and a model's features. No I/O. */
#ifndef TIDINGS_TOPICS_READING_H
#define TIDINGS_TOPICS_READING_H

#include "jobs/topics/keywords.h"

enum { READING_TERMS_MAX = 200 }; /* later words are not read */
enum { READING_FEATURES_MAX = 2 * READING_TERMS_MAX + KEYWORD_CATEGORIES + 1 };

/* Any part may be empty, and `language` NULL. */
struct wording {
    const char *language;
    struct span title;
    struct span summary;
    struct span content;
};

struct reading {
    struct term terms[READING_TERMS_MAX];
    size_t count;
    size_t title_count;
    struct keyword_scores keywords;
};

struct feature {
    uint32_t key; /* never 0. Models store these, so a change in what they mean needs a new MODEL_FORMAT */
    float value;
};

/* The first keys are for features whose value is final. The others stand for words, and a model weighs them. */
enum { FEATURE_BIAS = 1, FEATURE_FIRST_CATEGORY, FEATURE_FIRST_WORD = FEATURE_FIRST_CATEGORY + KEYWORD_CATEGORIES };

/* Of two words that follow each other. */
static inline bool feature_is_pair(uint32_t key)
{
    return key >= FEATURE_FIRST_WORD && key % 2;
}

/* A text of unknown language is read as English, which most terse headlines and borrowed names are. */
void reading_make(const struct wording *wording, struct reading *out);

/* Each once. Returns their number. */
size_t reading_features(const struct reading *reading, struct feature out[READING_FEATURES_MAX]);

#endif
