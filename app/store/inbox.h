/* inbox.h - what publishers have pushed, waiting for `tidings ingest`.
 *
 * A task's subject is the source, and its payload the body as it came. For a webhook's source that is JSON
 * (app/core/posting.h). For any other it is a feed from a WebSub hub, and the label is its Content-Type.
 * A finished posting's result is the JSON array of its items' fates, and its label the token that lets one read that.
 */
#ifndef TIDINGS_STORE_INBOX_H
#define TIDINGS_STORE_INBOX_H

#include "app/store/queue.h"

extern const struct queue inbox_queue;

struct inbox_source {
    int64_t id;
    int64_t publisher_id;
    bool is_webhook;
    const char *url;
    const char *timezone;
    bool guids_suspect;
};

/* ST_NOT_FOUND if it has been removed. */
enum status inbox_source(struct db *db, struct arena *arena, int64_t id, struct inbox_source *out);

/* What became of a posted item. The words are in the API. */
enum receipt_fate {
    RECEIPT_ADDED,
    RECEIPT_UPDATED,
    RECEIPT_UNCHANGED,
    RECEIPT_RETRACTED,
    RECEIPT_REMOVED,
    RECEIPT_REFUSED
};

/* Appends one object of a receipt's "items", after a comma unless it is the first. */
void inbox_add_fate(struct buf *out, bool first, const char *url, enum receipt_fate fate, int64_t article_id);

#endif
