/* catalog.h - publishers together with their sources, for the commands that show them. */
#ifndef TIDINGS_CLI_CATALOG_H
#define TIDINGS_CLI_CATALOG_H

#include "app/store/publisher.h"
#include "app/store/source.h"

struct catalog_entry {
    const struct publisher *publisher;
    struct source_list sources;
};

struct catalog {
    const struct catalog_entry *items;
    size_t count;
};

/* One publisher or, with an id of 0, all. */
enum status catalog_load(struct db *db, struct arena *arena, int64_t publisher_id, struct catalog *out);

#endif
