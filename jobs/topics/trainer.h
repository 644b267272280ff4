/* trainer.h - learns a model from labelled texts. No I/O.
 *
 * It is a linear support vector machine for each label against the rest, with squared hinge loss, solved by dual
 * coordinate descent. The same examples in the same order give the same model. Time and memory grow as the examples
 * do, and the model keeps at most the TRAINER_FEATURES_MAX commonest features. */
#ifndef TIDINGS_TOPICS_TRAINER_H
#define TIDINGS_TOPICS_TRAINER_H

#include "app/core/categories.h"
#include "jobs/topics/model.h"

enum { TRAINER_FEATURES_MAX = 100000 };

/* Start with `struct trainer trainer = { .arena = arena };`. The model lives in that arena too. */
struct trainer {
    struct arena *arena;
    struct example *examples;
    size_t count;
    size_t capacity;
    const char *labels[MODEL_LABELS_MAX];
    int64_t label_examples[MODEL_LABELS_MAX];
    size_t label_count;
};

/* An example with no label is one of what none of them is. `weight` is 1 for an ordinary one.
 * ST_TOO_LARGE past MODEL_LABELS_MAX labels. */
enum status trainer_add(struct trainer *trainer, const struct wording *wording, struct text_list labels, float weight);

/* Once. ST_INVALID if no example has a label. */
enum status trainer_finish(struct trainer *trainer, struct model *out);

#endif
