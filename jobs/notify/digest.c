#include "jobs/notify/digest.h"

#include "app/store/story.h"

#define READING_MEMORY (16 * MIB)

enum { HEADLINES = 8, HEADLINES_IN_A_PUSH = 3, MOST_VIEWS = 24 };

struct digest_view {
    struct digest_view *next;
    struct view_name name;
    struct headline headlines[HEADLINES];
    size_t count;
};

static enum status read_view(struct db *db, const struct settings *settings, struct arena *arena, struct view view,
                             struct digest_view *out)
{
    struct stores stores = { .settings = settings, .primary = db };
    struct arena reading = arena_make(READING_MEMORY);
    struct story_page page = { 0 };
    const enum status st =
        story_page(&stores, &reading, &(struct story_query){ view, STORY_TOP, .limit = 2 * (int64_t)HEADLINES }, &page);
    for (size_t i = 0; st == ST_OK && i < page.count && out->count < HEADLINES; i++) {
        const struct article *lead = &page.items[i].lead;
        if (page.items[i].latest_at > clock_now() - DAY)
            out->headlines[out->count++] =
                (struct headline){ page.items[i].id, arena_strdup(arena, lead->title), arena_strdup(arena, lead->url),
                                   arena_strdup(arena, lead->publisher.name) };
    }
    arena_free(&reading);
    return st;
}

static enum status find_view(struct db *db, const struct settings *settings, struct digest_views *views,
                             struct view view, const struct digest_view **out)
{
    const struct view_name name = view_name(view);
    for (*out = views->first; *out; *out = (*out)->next)
        if (text_equal((*out)->name.text, name.text))
            return ST_OK;
    struct digest_view *added = arena_alloc(views->arena, sizeof *added);
    if (!added)
        return ST_NO_MEMORY;
    *added = (struct digest_view){ views->first, name, .count = 0 };
    const enum status st = read_view(db, settings, views->arena, view, added);
    if (st == ST_OK)
        *out = views->first = added;
    return st;
}

/* The best of each view, then the second best of each, and so on. */
static size_t interleave(const struct digest_view *const *views, size_t view_count, size_t most, struct headline *out)
{
    size_t count = 0;
    for (size_t turn = 0; turn < HEADLINES * view_count && count < most; turn++) {
        const struct digest_view *view = views[turn % view_count];
        const size_t rank = turn / view_count;
        bool is_new = rank < view->count;
        for (size_t i = 0; is_new && i < count; i++)
            is_new = out[i].story_id != view->headlines[rank].story_id;
        if (is_new)
            out[count++] = view->headlines[rank];
    }
    return count;
}

static const char *list_headlines(struct arena *arena, const struct letter *letter, bool briefly)
{
    struct buf body = buf_in(arena);
    for (const struct headline *it = letter->headlines; it < letter->headlines + letter->headline_count; it++) {
        if (briefly)
            buf_printf(&body, "%s%s", body.len ? "\n" : "", it->title);
        else
            buf_printf(&body, "%s%s (%s)\n%s", body.len ? "\n\n" : "", it->title, it->publisher, it->url);
    }
    return buf_text(&body);
}

enum status digest_fill(struct db *db, const struct settings *settings, struct digest_views *views,
                        enum channel channel, struct letter *letter)
{
    const struct text_list regions = letter->to->regions;
    const struct text_list topics = letter->to->topics;
    const size_t region_count = regions.count ? regions.count : 1;
    const size_t pairs = region_count * (topics.count ? topics.count : 1);
    const struct digest_view *chosen[MOST_VIEWS];
    size_t count = 0;
    for (; count < pairs && count < MOST_VIEWS; count++) {
        struct view view = { settings->site.region, topics.count ? topics.items[count / region_count] : NULL };
        if (regions.count)
            region_parse(span_of(regions.items[count % region_count]), &view.region);
        const enum status st = find_view(db, settings, views, view, &chosen[count]);
        if (st != ST_OK)
            return st;
    }
    struct headline *headlines = arena_alloc_array(views->arena, HEADLINES, sizeof *headlines);
    if (views->arena->failed)
        return ST_NO_MEMORY;
    letter->headlines = headlines;
    letter->headline_count =
        interleave(chosen, count, channel_is_push(channel) ? HEADLINES_IN_A_PUSH : HEADLINES, headlines);
    letter->notice.body = list_headlines(views->arena, letter, channel_is_push(channel));
    return arena_status(views->arena);
}
