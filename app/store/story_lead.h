/* story_lead.h - keeps an article at the edge of a story from standing for it. No I/O. */
#ifndef TIDINGS_STORE_STORY_LEAD_H
#define TIDINGS_STORE_STORY_LEAD_H

#include "app/store/story.h"

enum { LEAD_CANDIDATES_MAX = 2 * (1 + STORY_OTHERS_MAX) }; /* twice what is shown, as some may be copies */

/* `articles` are of one story, the most presentable first. Of the first `eligible`, gives the first that is typical of
 * them all, or failing that the most nearly so. */
size_t story_lead_choose(const struct article *articles, size_t count, size_t eligible);

#endif
