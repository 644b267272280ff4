#include "jobs/topics/guess.h"

#include <math.h>

#include "app/core/category.h"

/* A belief is from 0 to 1, and roughly a probability. */
#define LEAST_BELIEF 0.16F
#define LEAST_FURTHER_BELIEF 0.33F
#define KEYWORD_DOUBT 12.0F   /* one weak keyword stays under LEAST_BELIEF, even in the title */
#define MOST_TRUST 0.8F       /* the keywords always keep a say */
#define HALF_TRUSTED_AT 50.0F /* examples */
#define HEARD_FULLY_AT 10.0F  /* examples */
#define CHANCE 1.4F           /* over the number of labels: what a text that has none of them may well score */

struct belief {
    const char *category;
    float strength;
};

struct beliefs {
    struct belief items[KEYWORD_CATEGORIES + MODEL_LABELS_MAX];
    size_t count;
};

static float voice_of(const struct model *model, size_t label)
{
    return fminf((float)model->examples[label] / HEARD_FULLY_AT, 1);
}

/* Its number of labels, where one with few examples counts in part. */
static float breadth_of(const struct model *model)
{
    float breadth = 0;
    for (size_t i = 0; i < model->labels.count; i++)
        breadth += voice_of(model, i);
    return breadth;
}

bool guess_can_use(const struct model *model)
{
    return breadth_of(model) >= 2;
}

static bool is_allowed(struct text_list allowed, const char *category)
{
    return !allowed.count || text_list_has(allowed, category);
}

static void believe_keywords(const struct keyword_scores *scores, struct text_list allowed, struct beliefs *out)
{
    float total = KEYWORD_DOUBT;
    out->count = 0;
    for (size_t i = 0; i < KEYWORD_CATEGORIES; i++) {
        const struct belief belief = { built_in_categories.items[i], scores->of[i] * scores->of[i] };
        if (belief.strength > 0 && is_allowed(allowed, belief.category)) {
            out->items[out->count++] = belief;
            total += belief.strength;
        }
    }
    for (size_t i = 0; i < out->count; i++)
        out->items[i].strength /= total;
}

static float trust_in(const struct model *model, const char *category)
{
    for (size_t i = 0; i < model->labels.count; i++)
        if (text_equal(model->labels.items[i], category))
            return MOST_TRUST * (float)model->examples[i] / ((float)model->examples[i] + HALF_TRUSTED_AT);
    return 0;
}

static void add_belief(struct beliefs *beliefs, struct belief belief)
{
    for (size_t i = 0; i < beliefs->count; i++) {
        if (text_equal(beliefs->items[i].category, belief.category)) {
            beliefs->items[i].strength += belief.strength;
            return;
        }
    }
    beliefs->items[beliefs->count++] = belief;
}

/* The keywords keep what the model is not trusted with, and the model shares out the rest. */
static void believe_model(const struct model *model, const struct reading *reading, struct text_list allowed,
                          struct beliefs *beliefs)
{
    float rest = 1;
    for (size_t i = 0; i < beliefs->count; i++) {
        beliefs->items[i].strength *= 1 - trust_in(model, beliefs->items[i].category);
        rest -= beliefs->items[i].strength;
    }
    float margins[MODEL_LABELS_MAX];
    model_margins(model, reading, margins);
    const float chance = CHANCE / breadth_of(model);
    for (size_t i = 0; i < model->labels.count; i++) {
        const float probability = fminf((margins[i] + 1) / 2, 1);
        if (probability <= chance || !is_allowed(allowed, model->labels.items[i]))
            continue;
        const float voice = rest * voice_of(model, i);
        add_belief(beliefs, (struct belief){ model->labels.items[i], voice * (probability - chance) / (1 - chance) });
    }
}

struct categories guess_categories(const struct wording *wording, const struct model *model, struct text_list allowed)
{
    struct reading reading;
    struct beliefs beliefs;
    reading_make(wording, &reading);
    believe_keywords(&reading.keywords, allowed, &beliefs);
    if (model && reading.count)
        believe_model(model, &reading, allowed, &beliefs);

    struct categories chosen = { 0 };
    while (beliefs.count && chosen.count < CATEGORIES_PER_ARTICLE) {
        struct belief *best = beliefs.items;
        for (size_t i = 1; i < beliefs.count; i++)
            best = beliefs.items[i].strength > best->strength ? &beliefs.items[i] : best;
        if (best->strength < (chosen.count ? LEAST_FURTHER_BELIEF : LEAST_BELIEF))
            break;
        chosen.names[chosen.count++] = best->category;
        best->strength = 0;
    }
    return chosen;
}

const char *guess_label(const struct wording *wording, const struct model *model)
{
    struct reading reading;
    float margins[MODEL_LABELS_MAX];
    reading_make(wording, &reading);
    model_margins(model, &reading, margins);
    size_t best = 0;
    for (size_t i = 1; i < model->labels.count; i++)
        best = margins[i] > margins[best] ? i : best;
    return model->labels.items[best];
}
