/* enrol_list.h - adding every source of a list, a few hundred to a transaction. */
#ifndef TIDINGS_INGEST_ENROL_LIST_H
#define TIDINGS_INGEST_ENROL_LIST_H

#include "app/store/source.h"
#include "jobs/parse/feed_list.h"

/* Gives each entry the settings that it lacks. */
void enrol_list_fill_in(struct feed_list *list, const struct source_change *defaults);

/* Called for each entry, once it is committed. */
typedef enum status enrol_listener(void *context, const struct feed_list_entry *entry, struct source_ref ref,
                                   bool added);

enum status enrol_list(struct db *db, const struct feed_list *list, enrol_listener *listener, void *context);

#endif
