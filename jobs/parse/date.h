/* date.h - dates in the spellings and languages that publishers use. */
#ifndef TIDINGS_PARSE_DATE_H
#define TIDINGS_PARSE_DATE_H

#include "jobs/parse/timezone.h"

enum { DATE_MAX_BYTES = 200 };

/* What is known of the writer. Either may be NULL. */
struct date_hints {
    const struct timezone_rules *zone; /* for a date that gives none */
    const char *language;              /* as language_tag() gives it; it settles 03/04/2026, "IST" and "listopad" */
};

/* TIME_NONE if `text` is no date with a day, month and year; if it could be two dates; or if it is no later
 * than the first day of 1970, as programs' placeholders are. */
unix_time date_parse(struct span text, struct date_hints hints);

#endif
