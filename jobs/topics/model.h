/* model.h - a linear text classifier: for each label, a weight for each feature. No I/O.
 *
 * The weights are one hash table of bytes, the same on every machine, which is used as it was stored. */
#ifndef TIDINGS_TOPICS_MODEL_H
#define TIDINGS_TOPICS_MODEL_H

#include "jobs/topics/reading.h"

enum { MODEL_FORMAT = 1, MODEL_LABELS_MAX = 200 };

/* A row is a feature's key (0 in an empty row), its rarity, and its weight for each label in steps of 1/32. */
enum { MODEL_RARITY_AT = 4, MODEL_WEIGHTS_AT = 5, MODEL_WEIGHT_STEPS = 32 };

struct model {
    struct text_list labels;
    const int64_t *examples; /* how many each label was learnt from */
    struct span table;
};

static inline size_t model_row_size(const struct model *model)
{
    return MODEL_WEIGHTS_AT + model->labels.count;
}

/* Whether a model that was stored can be used. */
bool model_is_sound(const struct model *model);

/* The row that has `key`, or the empty one where it belongs. */
size_t model_row_of(const struct model *model, uint32_t key);

/* Leaves out the features that the model lacks, and returns the number left. In the others the key becomes the row,
 * and the words' values are multiplied by their rarity and scaled to a length of one. */
size_t model_weigh(const struct model *model, struct feature *features, size_t count);

/* For each label: about 1 if the text surely has it, and -1 if it surely has not. */
void model_margins(const struct model *model, const struct reading *reading, float out[MODEL_LABELS_MAX]);

#endif
