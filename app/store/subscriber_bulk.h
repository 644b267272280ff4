/* subscriber_bulk.h - many subscribers at once, for importing and exporting. */
#ifndef TIDINGS_STORE_SUBSCRIBER_BULK_H
#define TIDINGS_STORE_SUBSCRIBER_BULK_H

#include "app/store/subscriber.h"

struct import_counts {
    int64_t added, updated;
    int64_t kept_out; /* they have left, bounced, complained or been erased, by our record or the file's */
};

/* One statement, which adds to *counts. An address that is there already keeps its choices and gains the new fields.
 * Nobody whose subscription has ended gets it back. With no `agreed_at` it is now. */
enum status subscriber_import(struct db *db, struct arena *arena, const struct subscriber *people, size_t count,
                              struct import_counts *counts);

/* Of the next `most` subscribers of one kind after *after_id, which it moves on; to 0 past the last. */
enum status subscriber_field_names(struct db *db, struct arena *arena, enum channel kind, int64_t *after_id,
                                   size_t most, struct text_list *out);

#endif
