/* strings.h - the values of GraphQL's "strings" and """block strings""". */
#ifndef TIDINGS_GRAPHQL_STRINGS_H
#define TIDINGS_GRAPHQL_STRINGS_H

#include "app/core/text.h"

struct string_reading {
    struct span value;
    size_t length;     /* in the source, with its quotes; or how far in the fault is */
    const char *fault; /* NULL if it is a string */
};

/* `text` is UTF-8, and starts with the opening quote. */
struct string_reading strings_read(struct arena *arena, struct span text);

bool strings_is_block(struct span text);

#endif
