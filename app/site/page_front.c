/* /: the top stories of a view. */
#include "app/site/choices.h"
#include "app/site/page_latest.h"
#include "app/site/site.h"
#include "app/site/story_cursor.h"
#include "app/store/feeds.h"

enum { ASIDE_ITEMS = 6, ASIDE_LOOKED_AT = 20 };

/* Takes out the articles that the reader has muted; another may then lead. False if none is left. */
static bool sift(const struct page *page, struct story *story)
{
    struct article *kept =
        page->profile ? arena_alloc_array(page->req->arena, story->other_count + 1, sizeof *kept) : NULL;
    size_t count = 0;
    for (size_t i = 0; kept && i <= story->other_count; i++) {
        const struct article *article = i ? &story->others[i - 1] : &story->lead;
        if (!choices_hide(page->profile, article))
            kept[count++] = *article;
        else if (choices_match(page->profile->muted[CHOICE_WORD], CHOICE_WORD, article))
            return false; /* it is the subject that they do not want, however another outlet words it */
    }
    if (count) {
        story->lead = kept[0];
        story->others = kept + 1;
        story->other_count = count - 1;
    }
    return count || !page->profile;
}

static enum status add_stories(struct page *page, struct safe_html *cards, const char **next_cursor)
{
    struct request *req = page->req;
    struct story_query query = { .view = page->selection.view, .limit = listing_limit(&page->selection) };
    enum status st = page->selection.cursor ? story_cursor_read(page->selection.cursor, &query) : ST_OK;
    int64_t shown = 0;
    for (int refills = 0; st == ST_OK && refills <= MOST_REFILLS; refills++) {
        struct story_page stories;
        st = story_page(req->stores, req->arena, &query, &stories);
        if (st != ST_OK)
            break;
        for (size_t i = 0; i < stories.count; i++) {
            struct story story = stories.items[i];
            if (sift(page, &story))
                card_add(cards, page,
                         &(struct card){ &story.lead, &story, .is_large = !shown++ && !page->selection.cursor });
        }
        *next_cursor = story_cursor_make(req->arena, &query, &stories);
        if (!page->profile || !stories.more || 2 * shown >= query.limit)
            break;
        query.from = stories.next;
    }
    return st;
}

/* The page does without either list if it cannot be had. */
static void add_aside(struct page *page)
{
    struct request *req = page->req;
    const struct view view = page->selection.view;
    struct safe_html trending = page_part(page);
    struct story_page stories = { 0 };
    const struct story_query most_read = { .view = view, .order = STORY_TRENDING, .limit = ASIDE_ITEMS };
    if (story_page(req->stores, req->arena, &most_read, &stories) != ST_OK)
        stories.count = 0;
    for (size_t i = 0; i < stories.count; i++) {
        struct story story = stories.items[i];
        if (sift(page, &story))
            card_add_brief(&trending, page, &story.lead);
    }

    struct safe_html latest = page_part(page);
    struct article_page newest = { 0 };
    const struct page_query first = { .view = view, .limit = ASIDE_LOOKED_AT, .after = POSITION_START };
    if (feeds_page(req->stores, req->arena, &first, &newest) != ST_OK)
        newest.count = 0;
    for (size_t i = 0, shown = 0; i < newest.count && shown < ASIDE_ITEMS; i++) {
        if (!choices_hide(page->profile, &newest.items[i])) {
            card_add_brief(&latest, page, &newest.items[i]);
            shown++;
        }
    }
    if (latest.bytes.len)
        safe_html_add(&page->aside, TEMPLATE_FRONT_ASIDE_HTML,
                      SLOTS(slot_html("trending", &trending), slot_html("latest", &latest),
                            slot_url("more", page_view_link(page, "/latest", view))));
}

static enum status add_content(struct page *page, const void *context)
{
    struct safe_html cards = page_part(page);
    struct listing rest = { .selection = page->selection };
    const enum status st = add_stories(page, &cards, &rest.next_cursor);
    if (st == ST_UNAVAILABLE && !page->selection.cursor) /* stories need PostgreSQL, and the feed does not */
        return page_latest_add(page, context);
    if (st == ST_NOT_FOUND && page->selection.cursor) { /* the ranking that it was part of is hours gone */
        page_list_add_view(page, "top_stories", &cards, NULL);
        return ST_OK;
    }
    if (st != ST_OK)
        return st;
    if (!page->selection.cursor)
        add_aside(page);
    page_list_add_view(page, "top_stories", &cards, listing_next_link(page->req, page->req->base_path, "/", &rest));
    return ST_OK;
}

enum status page_front(struct request *req)
{
    struct page page;
    const enum status st = page_open_view(req, "/", &page);
    return st == ST_OK ? page_serve(&page, NULL, add_content, NULL) : st;
}
