/* wording.h - numbers, times and names as the console writes them. */
#ifndef TIDINGS_ADMIN_WORDING_H
#define TIDINGS_ADMIN_WORDING_H

#include "app/core/clock.h"

/* "12,400" */
const char *wording_number(struct arena *arena, int64_t number);

/* "45 s", "5 min", "3 h", "2 days" */
const char *wording_duration(struct arena *arena, int64_t seconds);

/* "just now", "5 min ago", "in 3 h" */
const char *wording_ago(struct arena *arena, unix_time time);

/* With a capital, and spaces for underscores. NULL gives NULL. */
const char *wording_name(struct arena *arena, const char *name);

#endif
