/* selector_token.h - the names, strings and formulas in a selector (CSS Syntax 3). Each takes one from *rest. */
#ifndef TIDINGS_PARSE_SELECTOR_TOKEN_H
#define TIDINGS_PARSE_SELECTOR_TOKEN_H

#include "app/core/text.h"

/* With its escapes undone; NULL if there is none. Unlike in CSS, it may start with a digit, as people type "#1st". */
const char *selector_take_name(struct arena *arena, struct span *rest);

/* A string in quotes, or without them up to a space or "]". NULL if it is missing or never closed. */
const char *selector_take_value(struct arena *arena, struct span *rest);

/* "3", "odd", "-n + 3". */
bool selector_take_formula(struct span *rest, int64_t *stride, int64_t *offset);

#endif
