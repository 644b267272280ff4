#include "jobs/topics/trainer.h"

#include <endian.h>
#include <math.h>
#include <stdlib.h>

#define COST 0.5F /* of a mistake, against that of large weights */

enum { PASSES = 8, LANES = 8, COMMON = 256 };

struct example {
    struct feature *features;
    size_t count;
    float *duals; /* one for each label */
    float weight;
    uint8_t labels[CATEGORIES_PER_ARTICLE];
    uint8_t label_count;
};

/* The weights while they are learnt. A row is a whole number of LANES, so that the compiler can use vectors. */
struct weights {
    float *values;
    size_t stride;
    size_t labels;
};

static enum status add_label(struct trainer *trainer, struct example *example, const char *label)
{
    size_t at = 0;
    while (at < trainer->label_count && !text_equal(trainer->labels[at], label))
        at++;
    if (at == MODEL_LABELS_MAX)
        return status_fail(ST_TOO_LARGE, "there are more than %d different labels", MODEL_LABELS_MAX);
    if (at == trainer->label_count)
        trainer->labels[trainer->label_count++] = arena_strdup(trainer->arena, label);
    trainer->label_examples[at]++;
    example->labels[example->label_count++] = (uint8_t)at;
    return arena_status(trainer->arena);
}

enum status trainer_add(struct trainer *trainer, const struct wording *wording, struct text_list labels, float weight)
{
    struct reading reading;
    struct feature features[READING_FEATURES_MAX];
    reading_make(wording, &reading);
    struct example example = { .count = reading_features(&reading, features), .weight = weight };
    example.features = arena_alloc_array(trainer->arena, example.count, sizeof *features);
    trainer->examples =
        arena_grow_array(trainer->arena, trainer->examples, trainer->count, &trainer->capacity, sizeof example);
    if (!example.features || !trainer->examples)
        return arena_status(trainer->arena);
    memcpy(example.features, features, example.count * sizeof *features);
    enum status st = ST_OK;
    for (size_t i = 0; st == ST_OK && i < labels.count && i < CATEGORIES_PER_ARTICLE; i++)
        st = add_label(trainer, &example, labels.items[i]);
    trainer->examples[trainer->count++] = example;
    return st;
}

static int compare_keys(const void *a, const void *b)
{
    const uint32_t left = *(const uint32_t *)a, right = *(const uint32_t *)b;
    return (left > right) - (left < right);
}

/* Each key as often as there are examples that have it. */
static const uint32_t *sorted_keys(const struct trainer *trainer, size_t *count)
{
    size_t total = 0;
    for (size_t i = 0; i < trainer->count; i++)
        total += trainer->examples[i].count;
    uint32_t *keys = arena_alloc_array(trainer->arena, total, sizeof *keys);
    *count = 0;
    for (size_t i = 0; keys && i < trainer->count; i++)
        for (size_t j = 0; j < trainer->examples[i].count; j++)
            keys[(*count)++] = trainer->examples[i].features[j].key;
    if (keys)
        qsort(keys, *count, sizeof *keys, compare_keys);
    return keys;
}

static size_t run_length(const uint32_t *keys, size_t count)
{
    size_t length = 1;
    while (length < count && keys[length] == keys[0])
        length++;
    return length;
}

/* A pair of words says less than a word that is as common. */
static size_t worth_of(uint32_t key, size_t examples)
{
    const size_t worth = 2 * examples - feature_is_pair(key);
    return worth < COMMON ? worth : COMMON;
}

/* What a feature must be worth for the model to have room for it. *kept is how many are. */
static size_t least_worth(const uint32_t *keys, size_t count, size_t *kept)
{
    size_t with[COMMON + 1] = { 0 };
    for (size_t at = 0, length = 0; at < count; at += length) {
        length = run_length(keys + at, count - at);
        with[worth_of(keys[at], length)]++;
    }
    size_t least = COMMON;
    for (*kept = with[least]; least > 1 && *kept + with[least - 1] <= TRAINER_FEATURES_MAX;)
        *kept += with[--least];
    return least;
}

/* Gives the model its rows, with no weights yet. NULL if there is no memory. */
static char *make_table(const struct trainer *trainer, struct model *model)
{
    size_t count, kept;
    const uint32_t *keys = sorted_keys(trainer, &count);
    const size_t least = least_worth(keys, count, &kept);
    const size_t rows = kept + kept / 2 + 1;
    char *table = arena_alloc_array(trainer->arena, rows, model_row_size(model));
    model->table = (struct span){ table, rows * model_row_size(model) };
    for (size_t at = 0, length = 0; table && at < count; at += length) {
        length = run_length(keys + at, count - at);
        if (worth_of(keys[at], length) < least)
            continue;
        char *row = table + model_row_of(model, keys[at]) * model_row_size(model);
        const uint32_t key = htole32(keys[at]);
        const float rarity = 1 + logf((float)(trainer->count + 1) / (float)(length + 1));
        memcpy(row, &key, sizeof key);
        row[MODEL_RARITY_AT] = (char)(unsigned char)fminf(16 * rarity, UINT8_MAX);
    }
    return table;
}

static void add_scaled(float *restrict sums, const float *restrict values, float scale, size_t stride)
{
    for (size_t at = 0; at < stride; at += LANES)
        for (size_t lane = 0; lane < LANES; lane++)
            sums[at + lane] += scale * values[at + lane];
}

/* Moves the example's dual variables, and the weights with them, to their best with all others as they are. */
static void learn_from(const struct weights *weights, const struct example *example)
{
    float margins[MODEL_LABELS_MAX] = { 0 }, steps[MODEL_LABELS_MAX] = { 0 };
    _Static_assert(MODEL_LABELS_MAX % LANES == 0, "room for the last lanes");
    const float slack = 1 / (2 * COST * example->weight);
    float curvature = slack;
    for (size_t i = 0; i < example->count; i++) {
        const struct feature feature = example->features[i];
        add_scaled(margins, weights->values + feature.key * weights->stride, feature.value, weights->stride);
        curvature += feature.value * feature.value;
    }
    for (size_t label = 0; label < weights->labels; label++) {
        const float sign = memchr(example->labels, (int)label, example->label_count) ? 1 : -1;
        const float dual = example->duals[label];
        example->duals[label] = fmaxf(0, dual - (sign * margins[label] - 1 + slack * dual) / curvature);
        steps[label] = sign * (example->duals[label] - dual);
    }
    for (size_t i = 0; i < example->count; i++) {
        const struct feature feature = example->features[i];
        add_scaled(weights->values + feature.key * weights->stride, steps, feature.value, weights->stride);
    }
}

static void shuffle(struct example *examples, size_t count, uint64_t *seed)
{
    for (size_t left = count; left > 1; left--) {
        *seed = *seed * UINT64_C(6364136223846793005) + 1;
        struct example *chosen = &examples[(*seed >> 33) % left];
        const struct example last = examples[left - 1];
        examples[left - 1] = *chosen;
        *chosen = last;
    }
}

static void store_weights(const struct weights *weights, const struct model *model, char *table)
{
    for (size_t row = 0; row < model->table.len / model_row_size(model); row++) {
        for (size_t label = 0; label < weights->labels; label++) {
            const float steps = roundf(weights->values[row * weights->stride + label] * MODEL_WEIGHT_STEPS);
            table[row * model_row_size(model) + MODEL_WEIGHTS_AT + label] =
                (char)(signed char)fmaxf(-INT8_MAX, fminf(steps, INT8_MAX));
        }
    }
}

enum status trainer_finish(struct trainer *trainer, struct model *out)
{
    const size_t labels = trainer->label_count;
    if (!labels)
        return status_fail(ST_INVALID, "there is nothing labelled to learn from");
    *out = (struct model){ .labels = { trainer->labels, labels }, .examples = trainer->label_examples };
    char *table = make_table(trainer, out);
    struct weights weights = { .stride = (labels + LANES - 1) / LANES * LANES, .labels = labels };
    weights.values =
        arena_alloc_array(trainer->arena, out->table.len / model_row_size(out), weights.stride * sizeof(float));
    float *duals = arena_alloc_array(trainer->arena, trainer->count, labels * sizeof *duals);
    if (!table || !weights.values || !duals || arena_status(trainer->arena) != ST_OK)
        return ST_NO_MEMORY;

    for (size_t i = 0; i < trainer->count; i++) {
        struct example *example = &trainer->examples[i];
        example->count = model_weigh(out, example->features, example->count);
        example->duals = duals + i * labels;
    }
    uint64_t seed = 1;
    for (int pass = 0; pass < PASSES; pass++) {
        shuffle(trainer->examples, trainer->count, &seed);
        for (size_t i = 0; i < trainer->count; i++)
            learn_from(&weights, &trainer->examples[i]);
    }
    store_weights(&weights, out, table);
    return ST_OK;
}
