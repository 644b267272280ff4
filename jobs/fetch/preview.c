#include "jobs/fetch/preview.h"

#include <search.h>

#include "app/core/url.h"
#include "app/core/utf8.h"

struct walk {
    struct arena *arena;
    struct scout scout;
    struct preview *preview;
    struct source_link *links;
    size_t link_count, link_capacity, item_capacity, note_capacity;
    void *seen; /* a tsearch() tree of fingerprints */
};

static int compare_keys(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(struct fingerprint));
}

static bool is_first_sight(struct walk *walk, struct fingerprint key)
{
    const void *kept = arena_copy(walk->arena, &key, sizeof key);
    const void *const *found = kept ? (const void *const *)tsearch(kept, &walk->seen, compare_keys) : NULL;
    return found && *found == kept;
}

static void add_link(struct walk *walk, const struct source_link *link)
{
    if (!link->url || !is_first_sight(walk, link->key))
        return;
    struct source_link *links =
        arena_grow_array(walk->arena, walk->links, walk->link_count, &walk->link_capacity, sizeof *links);
    if (links) {
        links[walk->link_count++] = *link;
        walk->links = links;
    }
}

static void add_item(struct walk *walk, const struct item *item)
{
    struct preview *preview = walk->preview;
    /* Entries of a live blog, or a podcast's episodes, may share an address. */
    if (!item->url || !is_first_sight(walk, FINGERPRINT(span_of(item->url), span_of(item->title))))
        return;
    struct item *items =
        arena_grow_array(walk->arena, preview->items, preview->count, &walk->item_capacity, sizeof *items);
    if (items) {
        items[preview->count++] = *item;
        preview->items = items;
    }
}

static void add_harvest(struct walk *walk, const struct harvest *harvest)
{
    for (size_t i = 0; i < harvest->feed.count; i++)
        add_item(walk, &harvest->feed.items[i]);
    for (size_t i = 0; i < harvest->links.count; i++)
        add_link(walk, &harvest->links.items[i]);
    add_link(walk, &harvest->next_page);
}

static void leave_out(struct walk *walk, const char *url, enum status st)
{
    struct preview *preview = walk->preview;
    const char *why = utf8_line(walk->arena, span_of(status_cause(st)), STATUS_CAUSE_SIZE);
    struct preview_note *notes =
        arena_grow_array(walk->arena, preview->left_out, preview->left_out_count, &walk->note_capacity, sizeof *notes);
    if (notes) {
        notes[preview->left_out_count++] = (struct preview_note){ url_redact(walk->arena, url), why };
        preview->left_out = notes;
    }
}

static void follow(struct walk *walk, struct source_link link)
{
    const struct source_spec *source = &walk->preview->source.spec;
    const struct fetch_request request = harvest_request(walk->arena, source, &link);
    struct arena body_arena = arena_make(feed_arena_limit((size_t)walk->scout.settings->max_bytes));
    struct fetch_reply reply;
    struct harvest harvest = { 0 };
    enum status st = link.role == LINK_ARTICLE ? scout_get_page(&walk->scout, &body_arena, request, &reply)
                                               : scout_get(&walk->scout, &body_arena, &request, &reply);
    if (st == ST_OK && !fingerprint_equal(FINGERPRINT(reply.body), link.body_key))
        st = harvest_read(walk->arena, walk->scout.settings, source, &link, &reply, &harvest);
    if (st == ST_OK)
        add_harvest(walk, &harvest);
    else if (link.role != LINK_NEXT_PAGE || !harvest_is_dead_end(&link, &reply))
        leave_out(walk, link.url, st);
    arena_free(&body_arena);
}

static void keep_key(void *key)
{
    (void)key; /* it is the arena's */
}

enum status preview_source(struct arena *arena, const struct settings *settings, const struct preview_order *order,
                           struct preview *out)
{
    *out = (struct preview){ 0 };
    struct walk walk = { .arena = arena, .preview = out };
    enum status st = scout_start(arena, settings, &walk.scout);
    if (st == ST_OK)
        st = probe_source(&walk.scout, &order->wish, &out->source);
    if (st == ST_OK)
        add_harvest(&walk, &out->source.harvest);
    size_t done = 0;
    for (; done < walk.link_count && done < order->most_requests && !walk.scout.sent_away && !arena->failed; done++) {
        if (order->on_request)
            order->on_request(order->context, done,
                              walk.link_count < order->most_requests ? walk.link_count : order->most_requests);
        follow(&walk, walk.links[done]);
    }
    out->unread = walk.link_count - done;
    tdestroy(walk.seen, keep_key);
    scout_end(&walk.scout);
    return st == ST_OK ? arena_status(arena) : st;
}
