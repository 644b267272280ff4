/* language.h - language tags (BCP 47). */
#ifndef TIDINGS_PARSE_LANGUAGE_H
#define TIDINGS_PARSE_LANGUAGE_H

#include "app/core/text.h"

/* The usual spelling of a language with its script and region: "pt_br" is "pt-BR". NULL if `text` names none. */
const char *language_tag(struct arena *arena, struct span text);

/* Whether `tag` (which may be NULL) is, or is a variety of, one of `languages`: "zh ja en-GB". */
bool language_is_among(const char *tag, const char *languages);

#endif
