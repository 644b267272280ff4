#include "jobs/cli/catalog.h"

enum status catalog_load(struct db *db, struct arena *arena, int64_t publisher_id, struct catalog *out)
{
    const int64_t last = publisher_id ? publisher_id : INT64_MAX;
    struct publisher_list publishers;
    struct source_list sources;
    enum status st = publisher_list(db, arena, publisher_id, last, &publishers);
    if (st == ST_OK)
        st = source_list(db, arena, publisher_id, last, &sources);
    if (st != ST_OK)
        return st;

    struct catalog_entry *entries = arena_alloc_array(arena, publishers.count, sizeof *entries);
    size_t at = 0; /* both lists are in order of publisher */
    for (size_t i = 0; entries && i < publishers.count; i++) {
        const struct publisher *publisher = &publishers.items[i];
        while (at < sources.count && sources.items[at].publisher_id < publisher->id)
            at++;
        entries[i] = (struct catalog_entry){ publisher, { sources.items + at, 0 } };
        for (; at < sources.count && sources.items[at].publisher_id == publisher->id; at++)
            entries[i].sources.count++;
    }
    *out = (struct catalog){ entries, entries ? publishers.count : 0 };
    return arena_status(arena);
}
