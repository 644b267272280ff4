/* story_cursor.h - a place among ranked stories, as text that a client hands back. As cursor.h, it is no secret. */
#ifndef TIDINGS_SITE_STORY_CURSOR_H
#define TIDINGS_SITE_STORY_CURSOR_H

#include "app/store/story.h"

/* For what follows `page`; NULL at the end. Letters and digits only. */
const char *story_cursor_make(struct arena *arena, const struct story_query *query, const struct story_page *page);

/* Sets query->from. ST_INVALID unless story_cursor_make() gives this text for the query's view and order. */
enum status story_cursor_read(const char *text, struct story_query *query);

#endif
