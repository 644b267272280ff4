/* outbox.h - the changes to articles that a Redis deployment has yet to hear of.
 *
 * Triggers write a row for each registered deployment in the transaction of every change. Rows are consumed by
 * deleting them, never by remembering the last id, since ids can commit out of order. */
#ifndef TIDINGS_STORE_OUTBOX_H
#define TIDINGS_STORE_OUTBOX_H

#include "app/store/feed_writer.h"

struct deployment {
    int64_t id;
    const char *token;      /* of the last batch that changed Redis; NULL if Redis must be built anew */
    const char *last_click; /* the id of the last click rolled up, or NULL */
    bool far_behind;        /* building anew would be quicker than catching up */
};

/* Makes sure that rows are being written for the deployment. One that goes days without this gets no more, so its
 * outbox cannot grow for ever. Not in a transaction. */
enum status outbox_register(struct db *db, struct arena *arena, const char *name);

/* Takes the deployment until the transaction ends. ST_NOT_FOUND if another worker has it; one that has held it for
 * seconds without a word is frozen, and loses its connection. */
enum status outbox_lock(struct db *db, struct arena *arena, const char *name, struct deployment *out);

/* Whether there is any row. It takes no lock. */
enum status outbox_has_rows(struct db *db, struct arena *arena, const char *name, bool *out);

struct outbox_batch {
    struct feed_change *changes; /* by the articles' state now, whatever the rows were written for */
    size_t count;
    size_t articles;
    bool was_all;
};

enum status outbox_take(struct db *db, struct arena *arena, int64_t deployment_id, struct outbox_batch *out);
enum status outbox_clear(struct db *db, struct arena *arena, int64_t deployment_id);

/* NULL leaves either as it is. */
enum status outbox_record(struct db *db, struct arena *arena, int64_t deployment_id, const char *token,
                          const char *last_click);

#endif
