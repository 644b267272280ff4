/* alert.h - what the campaigns that start by themselves need to know: alerts and digests. */
#ifndef TIDINGS_STORE_ALERT_H
#define TIDINGS_STORE_ALERT_H

#include "app/core/channel.h"
#include "app/store/db.h"

/* A story that broke in the last `seconds`, which nobody will be given again once the transaction commits, even after
 * it is merged with another. ST_NOT_FOUND if there is none. */
enum status alert_claim(struct db *db, struct arena *arena, int64_t seconds, int64_t *story_id);

struct reach {
    bool anyone;
    bool digest_due;
};

enum status alert_reach(struct db *db, struct arena *arena, enum channel channel, struct reach *out);

#endif
