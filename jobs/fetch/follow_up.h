/* follow_up.h - the visits (visit.h) that are not a source's poll. */
#ifndef TIDINGS_FETCH_FOLLOW_UP_H
#define TIDINGS_FETCH_FOLLOW_UP_H

#include "jobs/fetch/visit.h"

enum { LINK_ATTEMPTS_MAX = 6 };

/* Sets the step and the request for the source's next link. */
enum status follow_up_plan(struct db *db, struct arena *arena, const struct fetch_settings *settings,
                           struct visit *visit);

/* As visit_conclude(), but ST_NOT_FOUND if the claim was overtaken. */
enum status follow_up_conclude(struct db *db, struct arena *arena, const struct fetch_settings *settings,
                               const struct visit *visit, const struct fetch_reply *reply, struct visit_outcome *out);

#endif
