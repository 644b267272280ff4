/* inbox.h - what publishers have pushed, waiting for `tidings ingest`.
 *
 * A task's subject is the source, and its payload the body as it came. For a webhook's source that is JSON
 * (app/core/posting.h). For any other it is a feed from a WebSub hub, and the label is its Content-Type. */
#ifndef TIDINGS_STORE_INBOX_H
#define TIDINGS_STORE_INBOX_H

#include "app/store/queue.h"

extern const struct queue inbox_queue;

#endif
