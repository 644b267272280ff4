/* typed.h - what a person types, into a form or a command line. */
#ifndef TIDINGS_CORE_TYPED_H
#define TIDINGS_CORE_TYPED_H

#include "app/core/text.h"

/* A normalized address, from one that may lack its scheme. NULL if it is none. */
const char *typed_url(struct arena *arena, const char *text);

/* Outlets' domains, from a list of domains or addresses with commas or spaces between. */
enum status typed_domains(struct arena *arena, const char *text, struct text_list *out);

#endif
