#include "jobs/topics/reading.h"

#include <math.h>

#include "jobs/topics/language_guess.h"
#include "jobs/topics/lexicon.h"

#define TITLE_WEIGHT 1.5F
#define PAIR_WEIGHT 0.6F
#define KEYWORDS_WEIGHT 0.2F
#define KEYWORDS_DAMPING 16.0F /* so that one weak keyword is not scaled up to look like many */
#define BIAS 0.3F

enum { SET_SLOTS = 1024 };

struct feature_set {
    struct feature *items;
    size_t count;
    uint16_t places[SET_SLOTS]; /* in `items`, from 1 */
};

static void read_more(struct reading *reading, struct span text, const char *language)
{
    reading->count += terms_read(text, language, reading->terms + reading->count, READING_TERMS_MAX - reading->count);
}

void reading_make(const struct wording *wording, struct reading *out)
{
    const char *language = wording->language ? wording->language : language_presume(wording->title, wording->summary);
    out->count = 0;
    read_more(out, wording->title, language);
    out->title_count = out->count;
    read_more(out, wording->summary, language);
    read_more(out, wording->content, language);
    out->keywords = keywords_score(language, out->terms, out->count, out->title_count);
}

static uint32_t key_of(uint64_t hash, bool is_pair)
{
    const uint32_t key = (uint32_t)(hash >> 33) * 2 + is_pair;
    return key < FEATURE_FIRST_WORD ? key + 2 * FEATURE_FIRST_WORD : key;
}

/* Repeats add up as squares do, so that each says less than the last. */
static void add_word(struct feature_set *set, uint32_t key, float weight)
{
    size_t at = key % SET_SLOTS;
    while (set->places[at] && set->items[set->places[at] - 1].key != key)
        at = (at + 1) % SET_SLOTS;
    if (set->places[at]) {
        float *value = &set->items[set->places[at] - 1].value;
        *value = sqrtf(*value * *value + weight * weight);
        return;
    }
    set->items[set->count++] = (struct feature){ key, weight };
    set->places[at] = (uint16_t)set->count;
}

size_t reading_features(const struct reading *reading, struct feature out[READING_FEATURES_MAX])
{
    struct feature_set set = { .items = out };
    for (size_t i = 0; i < reading->count; i++) {
        const struct term *term = &reading->terms[i];
        const float weight = i < reading->title_count ? TITLE_WEIGHT : 1;
        add_word(&set, key_of(term->stem, false), weight);
        if (i && i != reading->title_count)
            add_word(&set, key_of(phrase_key(term[-1].stem, term->stem), true), weight * PAIR_WEIGHT);
    }

    /* With these a model learns how far the keywords can be believed, and knows words that it has never seen. */
    const float *scores = reading->keywords.of;
    float squares = KEYWORDS_DAMPING;
    for (size_t i = 0; i < KEYWORD_CATEGORIES; i++)
        squares += scores[i] * scores[i];
    for (uint32_t i = 0; i < KEYWORD_CATEGORIES; i++)
        if (scores[i] > 0)
            out[set.count++] =
                (struct feature){ FEATURE_FIRST_CATEGORY + i, KEYWORDS_WEIGHT * scores[i] / sqrtf(squares) };
    out[set.count++] = (struct feature){ FEATURE_BIAS, BIAS };
    return set.count;
}
