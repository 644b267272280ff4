/* guess.h - an article's categories from its text alone. No I/O.
 *
 * The keywords decide until there is a model. Then each category passes to the model as its examples grow, so a young
 * model, or one that has seen only sport and business, does not take what it has never been shown. */
#ifndef TIDINGS_TOPICS_GUESS_H
#define TIDINGS_TOPICS_GUESS_H

#include "app/core/categories.h"
#include "jobs/topics/model.h"

/* Whether a model with these labels and examples can tell anything apart. guess_categories() takes no other. */
bool guess_can_use(const struct model *model);

/* None if nothing fits. `model` may be NULL, and `allowed` empty for all. The names last as the model does. */
struct categories guess_categories(const struct wording *wording, const struct model *model, struct text_list allowed);

/* For a model whose labels are all that there are: the likeliest, however unlikely. */
const char *guess_label(const struct wording *wording, const struct model *model);

#endif
