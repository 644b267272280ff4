#include "jobs/fetch/due_queue.h"

#include "app/core/key_map.h"

struct due_entry {
    const struct due_source *source;
    struct due_site *site;
    struct due_entry *next;
};

struct due_site {
    struct due_entry *first, *last;
    struct due_site *next;
    int64_t ready_at_ms;
};

/* It goes last in the round. */
static void join_ring(struct due_queue *queue, struct due_site *site)
{
    site->next = queue->sites ? queue->sites->next : site;
    if (queue->sites)
        queue->sites->next = site;
    queue->sites = site;
    queue->site_count++;
}

enum status due_queue_make(struct arena *arena, struct due_list due, int64_t host_delay_ms, struct due_queue *out)
{
    *out = (struct due_queue){ .host_delay_ms = host_delay_ms };
    struct due_entry *entries = arena_alloc_array(arena, due.count, sizeof *entries);
    struct key_map sites;
    if (key_map_make(arena, due.count, &sites) != ST_OK || !entries)
        return arena_status(arena);

    for (size_t i = 0; i < due.count; i++) {
        void **slot = key_map_slot(&sites, FINGERPRINT(span_of(due.items[i].site)));
        if (!*slot)
            *slot = arena_alloc(arena, sizeof(struct due_site));
        struct due_site *site = *slot;
        if (!site)
            return arena_status(arena);
        if (!site->first)
            join_ring(out, site);
        entries[i] = (struct due_entry){ .source = &due.items[i], .site = site };
        *(site->last ? &site->last->next : &site->first) = &entries[i];
        site->last = &entries[i];
        out->count++;
    }
    return ST_OK;
}

/* Takes the first source of the site whose turn it is. */
static struct due_entry *take_one(struct due_queue *queue, int64_t now_ms)
{
    struct due_site *site = queue->sites->next;
    struct due_entry *entry = site->first;
    site->first = entry->next;
    site->ready_at_ms = now_ms + queue->host_delay_ms;
    queue->count--;
    if (site->first) {
        queue->sites = site;
    } else {
        queue->sites->next = site->next;
        if (--queue->site_count == 0)
            queue->sites = NULL;
    }
    return entry;
}

enum status due_queue_take(struct due_queue *queue, struct arena *arena, size_t most, int64_t now_ms,
                           struct due_batch *out)
{
    struct due_source *sources = arena_alloc_array(arena, most, sizeof *sources);
    *out = (struct due_batch){ { .items = sources }, arena_alloc_array(arena, most, sizeof(struct due_entry *)) };
    if (!sources || !out->entries)
        return arena_status(arena);

    size_t not_ready = 0; /* in a row */
    int64_t soonest = INT64_MAX;
    while (queue->sites && out->sources.count < most && not_ready < queue->site_count) {
        struct due_site *site = queue->sites->next;
        if (site->ready_at_ms > now_ms) {
            soonest = site->ready_at_ms < soonest ? site->ready_at_ms : soonest;
            queue->sites = site;
            not_ready++;
            continue;
        }
        struct due_entry *entry = take_one(queue, now_ms);
        out->entries[out->sources.count] = entry;
        sources[out->sources.count++] = *entry->source;
        not_ready = 0;
    }
    queue->ready_at_ms = out->sources.count < most ? soonest : now_ms;
    return ST_OK;
}

void due_queue_put_back(struct due_queue *queue, struct due_entry *entry, int64_t ready_at_ms)
{
    struct due_site *site = entry->site;
    if (!site->first)
        join_ring(queue, site);
    entry->next = site->first;
    site->first = entry;
    site->ready_at_ms = ready_at_ms;
    queue->count++;
    if (ready_at_ms < queue->ready_at_ms)
        queue->ready_at_ms = ready_at_ms;
}
