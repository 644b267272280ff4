#include "app/site/lane.h"

#include <inttypes.h>

#include "app/http/page_store.h"
#include "app/store/article_pack.h"
#include "app/store/feeds.h"
#include "app/store/search.h"
#include "app/store/story.h"

enum { FIRST_STRETCH = 24, LATER_STRETCH = 100, MOST_STRETCHES = 8, STORIES_LOOKED_AT = 20 };

static struct position next_position(const struct lane *lane)
{
    return lane->stretch.count ? article_position(&lane->stretch.items[lane->stretch.count - 1]) : POSITION_START;
}

static int64_t next_length(const struct lane *lane)
{
    return lane->stretches_read ? LATER_STRETCH : FIRST_STRETCH;
}

static enum status load_leads(struct request *req, const struct lane *lane, struct article_page *out)
{
    const bool breaking = lane->kind == LANE_BREAKING;
    const struct story_query query = { .view = lane->view,
                                       .order = breaking ? STORY_TOP : STORY_TRENDING,
                                       .limit = STORIES_LOOKED_AT };
    struct story_page stories;
    const enum status st = story_page(req->stores, req->arena, &query, &stories);
    if (st != ST_OK)
        return st;
    struct article *leads = arena_alloc_array(req->arena, stories.count, sizeof *leads);
    *out = (struct article_page){ .items = leads };
    for (size_t i = 0; leads && i < stories.count; i++)
        if (!breaking || stories.items[i].breaking)
            leads[out->count++] = stories.items[i].lead;
    return arena_status(req->arena);
}

static enum status load_followed(struct request *req, const struct profile *profile, const struct lane *lane,
                                 struct article_page *out)
{
    const struct search_request search = {
        .terms = { .category = lane->view.category,
                   .any_phrases = profile->followed[CHOICE_WORD],
                   .any_publishers = profile->followed[CHOICE_PUBLISHER] },
        .from = TIME_NONE,
        .before = TIME_NONE,
        .limit = next_length(lane),
        .place.after = next_position(lane),
    };
    struct search_page found;
    const enum status st = search_page(req->stores, req->arena, &search, &found);
    if (st == ST_OK)
        *out = found.articles;
    return st;
}

/* Each article follows its length. Whether there are more stands in the place of a reply's headers. */
static void shelve(struct request *req, struct fingerprint key, const struct article_page *stretch)
{
    struct buf bytes = buf_in(req->arena);
    struct buf packed = buf_in(req->arena);
    for (size_t i = 0; i < stretch->count; i++) {
        buf_clear(&packed);
        article_pack(&packed, &stretch->items[i]);
        buf_add(&bytes, &packed.len, sizeof packed.len);
        buf_add_span(&bytes, buf_span(&packed));
    }
    const struct cached_page page = {
        clock_now_ms(),
        { .headers = span_of(stretch->more ? "more" : ""), .body = buf_span(&bytes), .etag = stretch->count }
    };
    if (!req->arena->failed)
        page_store_put(req->pages, key, &page);
}

static enum status unshelve(struct arena *arena, const struct reply *kept, struct article_page *out)
{
    struct span rest = { arena_copy(arena, kept->body.data, kept->body.len), kept->body.len };
    struct article *items = arena_alloc_array(arena, kept->etag, sizeof *items);
    *out = (struct article_page){ .items = items, .more = kept->headers.len > 0 };
    for (size_t len = 0; rest.data && items && rest.len; rest = span_skip(rest, sizeof len + len)) {
        memcpy(&len, rest.data, sizeof len);
        out->count += article_unpack(arena, (struct span){ rest.data + sizeof len, len }, &items[out->count]);
    }
    return arena_status(arena);
}

static enum status load_shared(struct request *req, const struct lane *lane, struct article_page *out)
{
    const bool is_of_stories = lane->kind == LANE_BREAKING || lane->kind == LANE_TRENDING;
    const struct page_query query = { .view = lane->view, .limit = next_length(lane), .after = next_position(lane) };
    const struct view_name view = view_name(lane->view);
    const int64_t place[] = { is_of_stories ? (int64_t)lane->kind : -1, query.after.published_at, query.after.id };
    const struct fingerprint key =
        FINGERPRINT(span_of("lane"), span_of(view.text), (struct span){ (const char *)place, sizeof place });
    const struct cached_page kept = page_store_get(req->pages, key);
    if (stores_is_fresh(req->stores, kept.made_ms))
        return unshelve(req->arena, &kept.reply, out);
    const enum status st =
        is_of_stories ? load_leads(req, lane, out) : feeds_page(req->stores, req->arena, &query, out);
    if (st == ST_OK)
        shelve(req, key, out);
    return st;
}

enum status lane_advance(struct request *req, const struct profile *profile, struct lane *lane)
{
    if (lane->stretches_read && (!lane->stretch.more || !lane->stretch.count || lane->stretches_read == MOST_STRETCHES))
        return ST_NOT_FOUND;
    struct article_page next;
    const enum status st =
        lane->kind == LANE_FOLLOWED ? load_followed(req, profile, lane, &next) : load_shared(req, lane, &next);
    if (st != ST_OK)
        return st;
    lane->stretch = next;
    lane->passed = 0;
    lane->stretches_read++;
    return ST_OK;
}
