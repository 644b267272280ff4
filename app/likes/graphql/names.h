/* names.h - finds a pointer by a name, so that a query with thousands of names costs no more for each. */
#ifndef TIDINGS_GRAPHQL_NAMES_H
#define TIDINGS_GRAPHQL_NAMES_H

#include "app/core/text.h"

/* All zero is empty. */
struct names {
    struct name_entry *root;
};

/* NULL if it is not there. */
void *names_find(const struct names *names, struct span name);

/* Adds the name unless it is there. Returns what it stood for before: NULL if it is new. */
void *names_add(struct names *names, struct arena *arena, struct span name, void *value);

#endif
