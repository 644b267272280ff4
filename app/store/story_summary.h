/* story_summary.h - what story_page.c and story_coverage.c have in common. */
#ifndef TIDINGS_STORE_STORY_SUMMARY_H
#define TIDINGS_STORE_STORY_SUMMARY_H

#include "app/store/story.h"

/* As story_list(), from one database. It sets only the items and their count. */
enum status story_summaries(struct db *db, struct arena *arena, struct view view, struct int_list ids,
                            struct story_page *out);

#endif
