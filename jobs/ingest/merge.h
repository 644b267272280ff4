/* merge.h - what an item makes of an article: a new one, an edit, or only one more place to show it. No I/O.
 *
 * Only its own publisher edits an article, and the owner of its address displaces anyone who listed it first. A source
 * edits only when it changes what it said, so two feeds that word an article differently do not take turns. Any
 * source that lists an article adds its region and category. The time of publication never changes. */
#ifndef TIDINGS_INGEST_MERGE_H
#define TIDINGS_INGEST_MERGE_H

#include "jobs/ingest/identity.h"

/* For a candidate that is new or known. False if there is nothing to write. */
bool merge_candidate(struct arena *arena, const struct intake_source *source, enum origin_rank rank,
                     const struct candidate *candidate, struct intake_write *out);

#endif
