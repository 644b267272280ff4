/* choices.h - what a reader's choices mean for an article. No I/O. A NULL profile has made none. */
#ifndef TIDINGS_SITE_CHOICES_H
#define TIDINGS_SITE_CHOICES_H

#include "app/store/article.h"
#include "app/store/profile.h"

/* "topic", "publisher", "word": the parameters that name a choice. */
extern const char *const choice_names[CHOICE_KINDS];

/* The first of `choices` that the article falls under, or NULL. A word is found in any of its forms. */
const char *choices_match(struct text_list choices, enum choice_kind kind, const struct article *article);

/* Whether it is muted, or known to be in a language that the reader has not chosen. */
bool choices_hide(const struct profile *profile, const struct article *article);

bool choices_has_id(struct int_list ids, int64_t id);

#endif
