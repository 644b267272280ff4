/* like_sync.h - brings recent likes to the news site, as attention to its articles.
 *
 * It works from the likes that stand now, so an unlike, a void or an erasure takes its attention back, and running it
 * twice adds nothing. Only counts cross over, never voters. */
#ifndef TIDINGS_STORE_LIKE_SYNC_H
#define TIDINGS_STORE_LIKE_SYNC_H

#include "app/store/db.h"

struct like_sync {
    size_t changes;    /* an article and an hour are one */
    bool likes_failed; /* the failure was the Like service's database's, and nothing was changed */
};

enum status like_sync_run(struct db *news, struct db *likes, struct arena *arena, struct like_sync *out);

#endif
