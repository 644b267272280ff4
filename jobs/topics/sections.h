/* sections.h - the categories that an article's tags and address name, by conf/topics/sections.txt. No I/O. */
#ifndef TIDINGS_TOPICS_SECTIONS_H
#define TIDINGS_TOPICS_SECTIONS_H

#include "app/core/categories.h"

/* The most often named comes first, and a tag's before the address's. One of the operator's `extra` categories is
 * known by its own name. The names last as `extra` does. */
struct categories sections_named(struct text_list tags, const char *url, struct text_list extra);

#endif
