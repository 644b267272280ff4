/* /story/{id}: a story's full coverage, as a page and as RSS. */
#include <inttypes.h>

#include "app/http/page_cache.h"
#include "app/site/card.h"
#include "app/site/choices.h"
#include "app/site/feed_forms.h"
#include "app/site/site.h"

/* A text that the reader has muted at one outlet may still be shown from another. */
static void add_entry(const struct page *page, const struct story_entry *entry, struct safe_html *timeline)
{
    const struct article *shown = NULL;
    struct safe_html copies = page_part(page);
    int64_t copy_count = 0;
    for (size_t i = 0; i <= entry->copy_count; i++) {
        const struct article *article = i ? &entry->copies[i - 1] : &entry->article;
        if (choices_hide(page->profile, article))
            continue;
        if (shown)
            card_add_brief(&copies, page, article);
        copy_count += shown != NULL;
        shown = shown ? shown : article;
    }
    struct safe_html folded = page_part(page);
    if (copy_count)
        safe_html_add(&folded, TEMPLATE_STORY_COPIES_HTML,
                      SLOTS(slot_text("count", catalogue_count(page->req->arena, page->words, "copies", copy_count)),
                            slot_html("copies", &copies)));
    if (shown)
        card_add(timeline, page, &(struct card){ .article = shown, .below = &folded });
}

static enum status add_content(struct page *page, const void *context)
{
    struct request *req = page->req;
    struct story_coverage coverage;
    (void)context;
    const enum status st = story_coverage(req->stores, req->arena, req->path_id, &coverage);
    if (st != ST_OK)
        return st;
    const struct story *story = &coverage.story;
    struct safe_html lead = page_part(page);
    struct safe_html timeline = page_part(page);
    if (!choices_hide(page->profile, &story->lead))
        card_add(&lead, page, &(struct card){ .article = &story->lead, .is_large = true });
    for (size_t i = coverage.count; story->article_count > 1 && i-- > 0;)
        add_entry(page, &coverage.entries[i], &timeline);

    page->title = story->lead.title;
    page->description = story->lead.summary;
    page->picture = story->lead.thumbnail;
    page->link = arena_printf(req->arena, "/story/%" PRId64, story->id);
    page->feed = arena_printf(req->arena, "/story/%" PRId64 ".rss", story->id);
    /* clang-format off */
    safe_html_add(&page->content, TEMPLATE_STORY_HTML, SLOTS(
        slot_text("id", arena_printf(req->arena, "%" PRId64, story->id)),
        slot_flag("breaking", story->breaking),
        slot_text("articles", catalogue_count(req->arena, page->words, "articles", story->article_count)),
        slot_text("outlets", catalogue_count(req->arena, page->words, "outlets", story->publisher_count)),
        slot_url("feed", page_link(page, "/story/%" PRId64 ".rss", story->id)),
        slot_html("lead", &lead),
        slot_html("timeline", &timeline),
        slot_url("settings", lead.bytes.len || timeline.bytes.len ? NULL : page_link(page, "/my/settings"))));
    /* clang-format on */
    return ST_OK;
}

enum status page_story(struct request *req)
{
    struct page page;
    const enum status st = page_open(req, span_dup(req->arena, req->path), &page);
    return st == ST_OK ? page_serve(&page, "", add_content, NULL) : st;
}

static enum status draft_rss(struct request *req, const void *context)
{
    struct story_coverage coverage;
    (void)context;
    const enum status st = story_coverage(req->stores, req->arena, req->path_id, &coverage);
    if (st != ST_OK)
        return st;
    const size_t count = coverage.count < LIMIT_MAX ? coverage.count : LIMIT_MAX;
    struct article *newest = arena_alloc_array(req->arena, count, sizeof *newest);
    const char *home = arena_printf(req->arena, "%s/story/%" PRId64, req->settings->site.url, coverage.story.id);
    if (!newest || !home)
        return arena_status(req->arena);
    for (size_t i = 0; i < count; i++)
        newest[i] = coverage.entries[coverage.count - 1 - i].article;
    const struct feed_heading channel = { .title = coverage.story.lead.title,
                                          .self = arena_printf(req->arena, "%s.rss", home),
                                          .home = home };
    req->cache_control = CACHE_BRIEFLY;
    return feed_form_rss(req, &channel, &(struct article_page){ .items = newest, .count = count });
}

enum status story_rss(struct request *req)
{
    return page_cache_serve(req, &(struct page_recipe){ req->path, true, draft_rss, NULL });
}
