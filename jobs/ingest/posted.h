/* posted.h - ingests what one publisher's webhook has sent, in the order sent. */
#ifndef TIDINGS_INGEST_POSTED_H
#define TIDINGS_INGEST_POSTED_H

#include "app/core/posting.h"
#include "app/store/inbox.h"

struct posted_item {
    const struct posting *posting;
    enum receipt_fate fate; /* this and the id are filled in */
    int64_t article_id;
};

/* In a transaction. Neighbours that are different articles go in one batch. */
enum status posted_ingest(struct db *db, struct arena *arena, struct text_list extra_categories,
                          const struct inbox_source *source, struct posted_item *items, size_t count);

#endif
