#include "jobs/fetch/gather.h"

#include "jobs/fetch/schedule.h"

struct source_spec gather_spec(const struct claimed_source *source)
{
    return (struct source_spec){ source->url, source->recipe, source->secret_header, source->timezone };
}

/* Only the last item tells: one at the top may be pinned there, or have slid down from the page before. */
static enum status ends_in_known(struct db *db, struct arena *arena, int64_t source_id, int64_t from_id,
                                 const struct feed *page, bool *out)
{
    size_t count = page->count;
    while (count && !page->items[count - 1].url)
        count--;
    *out = true;
    if (!count)
        return ST_OK;
    const struct fingerprint key = intake_page_key(arena, page->items[count - 1].url);
    return source_link_had_article(db, arena, source_id, from_id, key, out);
}

enum status gather(struct db *db, struct arena *arena, int64_t source_id, const struct source_link *from,
                   const struct harvest *harvest, struct poll_memory *memory, struct gathered *out)
{
    const struct feed *feed = &harvest->feed;
    const int64_t from_id = from ? from->id : 0;
    *out = (struct gathered){ .ingested = { .guids_suspect = memory->guids_suspect } };
    bool caught_up = true;
    enum status st = harvest->next_page.url || harvest->at_last_page
                         ? ends_in_known(db, arena, source_id, from_id, feed, &caught_up)
                         : ST_OK;
    out->pages_left = !caught_up && harvest->at_last_page;

    const struct link_list links =
        caught_up || out->pages_left ? harvest->links : (struct link_list){ &harvest->next_page, 1 };
    if (st == ST_OK && links.count)
        st = source_link_offer(db, arena, source_id, from_id, links, &out->links_due);
    const struct ingest_batch batch = {
        .source_id = source_id,
        .rank = harvest->rank,
        .guids_suspect = memory->guids_suspect,
        .home_url = feed->home_url,
        .items = feed->items,
        .count = feed->count,
    };
    if (st == ST_OK && feed->count)
        st = ingest_items(db, arena, &batch, &out->ingested);
    if (st != ST_OK)
        return st;
    memory->guids_suspect = out->ingested.guids_suspect;
    memory->history = schedule_merge_history(arena, memory->history, out->ingested.arrivals);
    return arena_status(arena);
}
