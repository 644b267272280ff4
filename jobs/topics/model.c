#include "jobs/topics/model.h"

#include <endian.h>
#include <math.h>

static const char *row_at(const struct model *model, size_t row)
{
    return model->table.data + row * model_row_size(model);
}

static uint32_t key_at(const struct model *model, size_t row)
{
    uint32_t key;
    memcpy(&key, row_at(model, row), sizeof key);
    return le32toh(key);
}

bool model_is_sound(const struct model *model)
{
    if (!model->labels.count || model->labels.count > MODEL_LABELS_MAX || model->table.len % model_row_size(model))
        return false;
    for (size_t row = 0; row < model->table.len / model_row_size(model); row++)
        if (!key_at(model, row))
            return true; /* so every search ends */
    return false;
}

static size_t first_row(size_t rows, uint32_t key)
{
    return key < FEATURE_FIRST_WORD ? key * rows / FEATURE_FIRST_WORD : (size_t)((uint64_t)key * rows >> 32);
}

static size_t search(const struct model *model, size_t rows, uint32_t key)
{
    size_t row = first_row(rows, key);
    while (key_at(model, row) && key_at(model, row) != key)
        row = row + 1 < rows ? row + 1 : 0;
    return row;
}

size_t model_row_of(const struct model *model, uint32_t key)
{
    return search(model, model->table.len / model_row_size(model), key);
}

size_t model_weigh(const struct model *model, struct feature *features, size_t count)
{
    const size_t rows = model->table.len / model_row_size(model);
    for (size_t i = 0; i < count; i++) /* the table is larger than the processor's cache */
        __builtin_prefetch(row_at(model, first_row(rows, features[i].key)));

    size_t kept = 0, words = 0;
    float squares = 0;
    for (size_t i = 0; i < count; i++) {
        const size_t row = search(model, rows, features[i].key);
        if (!key_at(model, row))
            continue;
        float value = features[i].value;
        if (features[i].key >= FEATURE_FIRST_WORD) { /* these come first */
            value *= (float)(unsigned char)row_at(model, row)[MODEL_RARITY_AT];
            squares += value * value;
            words++;
        }
        features[kept++] = (struct feature){ (uint32_t)row, value };
    }
    const float scale = squares > 0 ? 1 / sqrtf(squares) : 0;
    for (size_t i = 0; i < words; i++)
        features[i].value *= scale;
    return kept;
}

void model_margins(const struct model *model, const struct reading *reading, float out[MODEL_LABELS_MAX])
{
    struct feature features[READING_FEATURES_MAX];
    const size_t count = model_weigh(model, features, reading_features(reading, features));
    const size_t labels = model->labels.count;
    memset(out, 0, labels * sizeof *out);
    for (size_t i = 0; i < count; i++) {
        const signed char *weights = (const signed char *)row_at(model, features[i].key) + MODEL_WEIGHTS_AT;
        const float value = features[i].value / MODEL_WEIGHT_STEPS;
        for (size_t label = 0; label < labels; label++)
            out[label] += value * (float)weights[label];
    }
}
