/* date_words.h - what the words in a date mean. All take words as date_words_fold() leaves them. */
#ifndef TIDINGS_PARSE_DATE_WORDS_H
#define TIDINGS_PARSE_DATE_WORDS_H

#include "app/core/clock.h"

/* Appends `text` in lower case, without accents or invisible marks, and with ASCII digits and punctuation. */
void date_words_fold(struct buf *out, struct span text);

/* 1 to 12 for a month's name, or its first three letters or more; 0 for any other word; -1 if it is different months
 * in different languages, and `language` (which may be NULL) does not say which. */
int date_words_month(struct span word, const char *language);

/* Whether `word` is the abbreviation of a zone. Its offset east of UTC is stored in *seconds. */
bool date_words_zone(struct span word, const char *language, int64_t *seconds);

enum date_half { HALF_UNSAID, HALF_AM, HALF_PM };

enum date_half date_words_half(struct span word);

#endif
