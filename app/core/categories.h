/* categories.h - the few categories of one article. */
#ifndef TIDINGS_CORE_CATEGORIES_H
#define TIDINGS_CORE_CATEGORIES_H

#include "app/core/text.h"

enum { CATEGORIES_PER_ARTICLE = 3 };

/* The most fitting first. */
struct categories {
    const char *names[CATEGORIES_PER_ARTICLE];
    size_t count;
};

static inline struct text_list categories_list(const struct categories *categories)
{
    return (struct text_list){ categories->names, categories->count };
}

/* Unless `name` is NULL or there already, or there is no room. */
static inline void categories_add(struct categories *categories, const char *name)
{
    if (name && categories->count < CATEGORIES_PER_ARTICLE && !text_list_has(categories_list(categories), name))
        categories->names[categories->count++] = name;
}

#endif
