#include "jobs/parse/feed_build.h"

enum { MOST_DATES = 8 };

bool feed_build_start_item(struct feed_build *build, const char *base)
{
    build->feed.truncated = build->feed.count >= build->input->max_items;
    arena_reset(&build->scratch);
    build->dates_tried = 0;
    build->draft = (struct item_draft){ .scratch = &build->scratch, .base = base };
    return !build->feed.truncated && build->status == ST_OK;
}

bool feed_build_date_item(struct feed_build *build, struct span text)
{
    if (++build->dates_tried > MOST_DATES)
        return false;
    const char *language = build->draft.language ? build->draft.language : build->feed.language;
    const unix_time time = date_parse(text, (struct date_hints){ build->zone, language });
    if (time == TIME_NONE)
        return false;
    build->draft.published_at = time;
    build->draft.is_dated = true;
    return true;
}

void feed_build_end_item(struct feed_build *build)
{
    struct item item;
    const enum status st = item_draft_finish(build->arena, &build->draft, &item);
    if (st == ST_OK) {
        buf_add(&build->items, &item, sizeof item);
        build->feed.count++;
        build->status = buf_status(&build->items);
    } else if (st != ST_NOT_FOUND) {
        build->status = st;
    }
}

void feed_build_end_link(struct feed_build *build)
{
    const struct item_draft *draft = &build->draft;
    if (!draft->link || build->feed.link_count == FEED_LINKS_MAX)
        return;
    const struct feed_link link = { arena_strdup(build->arena, draft->link),
                                    draft->is_dated ? draft->published_at : TIME_NONE };
    buf_add(&build->links, &link, sizeof link);
    build->feed.link_count++;
    build->status = buf_status(&build->links);
}
