/* story_json.h - stories in the API. */
#ifndef TIDINGS_SITE_STORY_JSON_H
#define TIDINGS_SITE_STORY_JSON_H

#include "app/core/settings.h"
#include "app/store/story.h"

/* Its `articles` are the lead and the others. */
void story_json_add(struct buf *out, const struct settings *settings, const struct story *story);

/* Its `articles` are the timeline, each with its `copies`. */
void story_json_add_coverage(struct buf *out, const struct settings *settings, const struct story_coverage *coverage);

#endif
