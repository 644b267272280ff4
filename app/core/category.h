/* category.h - the topics: those built in, and those that the operator adds with site.extra_categories. */
#ifndef TIDINGS_CORE_CATEGORY_H
#define TIDINGS_CORE_CATEGORY_H

#include "app/core/text.h"

#define CATEGORY_GENERAL "general" /* when none fits */

enum { CATEGORY_MAX = 32 };

/* In the order that they are shown; "general" is last. */
extern const struct text_list built_in_categories;

/* Takes a name in any letter case and gives its one spelling, which lives as long as `extra` does.
 * ST_INVALID names the value and lists the categories. */
enum status category_parse(struct text_list extra, struct span text, const char **out);

/* Whether an operator may use `name`: lower-case letters, digits and hyphens, at most CATEGORY_MAX. */
bool category_is_good_name(struct span name);

#endif
