#include "jobs/ingest/enrol_list.h"

#include "jobs/ingest/enrol.h"

enum { FEEDS_PER_TRANSACTION = 250 };

struct chunk {
    struct db *db;
    struct arena arena;
    const struct feed_list_entry *entries;
    size_t count;
    struct source_ref refs[FEEDS_PER_TRANSACTION];
    bool added[FEEDS_PER_TRANSACTION];
};

static void fill_in(const char **value, const char *fallback)
{
    if (!*value && !text_is_empty(fallback))
        *value = fallback;
}

void enrol_list_fill_in(struct feed_list *list, const struct source_change *defaults)
{
    for (size_t i = 0; i < list->count; i++) {
        fill_in(&list->entries[i].region, defaults->region);
        fill_in(&list->entries[i].category, defaults->category);
        fill_in(&list->entries[i].tier, defaults->tier);
        fill_in(&list->entries[i].timezone, defaults->timezone);
    }
}

static enum status enrol_chunk(void *context)
{
    struct chunk *chunk = context;
    enum status st = ST_OK;
    for (size_t i = 0; st == ST_OK && i < chunk->count; i++) {
        const struct feed_list_entry *entry = &chunk->entries[i];
        const struct enrolment enrolment = {
            .feed_url = entry->feed_url,
            .home_url = entry->site_url,
            .title = entry->title,
            .publisher_name = entry->publisher,
            .settings = { entry->region, entry->category, entry->timezone, entry->tier, NULL },
            .recipe = entry->recipe ? *entry->recipe : (struct recipe){ 0 },
        };
        arena_reset(&chunk->arena);
        st = enrol_source(chunk->db, &chunk->arena, &enrolment, &chunk->refs[i], &chunk->added[i]);
    }
    return st;
}

enum status enrol_list(struct db *db, const struct feed_list *list, enrol_listener *listener, void *context)
{
    struct chunk chunk = { .db = db, .arena = arena_make(MIB) };
    enum status st = ST_OK;
    for (size_t done = 0; st == ST_OK && done < list->count; done += chunk.count) {
        chunk.entries = list->entries + done;
        chunk.count = list->count - done < FEEDS_PER_TRANSACTION ? list->count - done : FEEDS_PER_TRANSACTION;
        st = db_transaction(db, enrol_chunk, &chunk);
        if (st != ST_OK)
            st = status_wrap(st, "stopped after %zu feeds; importing the file again adds the rest", done);
        for (size_t i = 0; st == ST_OK && i < chunk.count; i++)
            st = listener(context, &chunk.entries[i], chunk.refs[i], chunk.added[i]);
    }
    arena_free(&chunk.arena);
    return st;
}
