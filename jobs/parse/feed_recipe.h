/* feed_recipe.h - whether a recipe can be followed. */
#ifndef TIDINGS_PARSE_FEED_RECIPE_H
#define TIDINGS_PARSE_FEED_RECIPE_H

#include "app/core/recipe.h"
#include "jobs/parse/page_links.h"

/* ST_INVALID names the option that its kind does not take, or the selector or path that is wrong. */
enum status feed_recipe_check(const struct recipe *recipe);

struct page_selectors feed_recipe_selectors(const struct recipe *recipe);

#endif
