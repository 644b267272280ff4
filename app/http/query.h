/* query.h - the parameters of a query string or form.
 *
 * A parameter is read when a handler asks for it, so unknown ones are ignored whatever they hold. An empty value
 * counts as absent. Every failure is ST_INVALID and names the parameter. */
#ifndef TIDINGS_HTTP_QUERY_H
#define TIDINGS_HTTP_QUERY_H

#include "app/core/text.h"

enum { QUERY_MAX = 4096 }; /* bytes; the dispatcher refuses a longer one */

/* *out is NULL if it is absent. Refuses a NUL, bytes that are not UTF-8, and a repeat with another value. */
enum status query_text(struct arena *arena, struct span query, const char *name, const char **out);

/* A whole number from `min` to `max`. Leaves *out as it is if the parameter is absent. */
enum status query_int(struct arena *arena, struct span query, const char *name, int64_t min, int64_t max, int64_t *out);

/* "1", "true", "on" or "yes", or their opposites. The name alone is true. Leaves *out as it is if it is absent. */
enum status query_switch(struct arena *arena, struct span query, const char *name, bool *out);

#endif
