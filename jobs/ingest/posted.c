#include "jobs/ingest/posted.h"

#include "app/core/category.h"
#include "app/core/key_map.h"
#include "app/store/takedown.h"
#include "jobs/ingest/ingest.h"
#include "jobs/parse/item_draft.h"
#include "jobs/parse/language.h"

struct posting_run {
    struct db *db;
    struct arena *arena;
    struct text_list extra_categories;
    const struct inbox_source *source;
};

static enum status make_item(const struct posting_run *run, const struct posting *posting, struct item *out)
{
    struct arena *arena = run->arena;
    const bool is_all_markup = !html_text_line(arena, span_of(posting->title), TEXT_UNSURE, 2);
    struct item_draft draft = {
        .scratch = arena,
        .base = posting->url,
        .title = { span_of(posting->title), is_all_markup ? TEXT_PLAIN : TEXT_UNSURE, NULL },
        .summary = { span_of(posting->summary), TEXT_UNSURE, NULL },
        .guid = span_of(posting->guid),
        .language = language_tag(arena, span_of(posting->language)),
        .is_dated = posting->published_at != TIME_NONE,
        .published_at = posting->published_at,
    };
    if (posting->author)
        item_draft_add_author(&draft, span_of(posting->author));
    for (size_t i = 0; i < posting->tags.count; i++)
        item_draft_add_tag(&draft, span_of(posting->tags.items[i]));
    const enum status st = item_draft_finish(arena, &draft, out);

    /* The address is the one whose domain was checked, and the content is never to stand in for a summary. */
    out->link = out->url = posting->url;
    out->image = posting->image ? posting->image : out->image;
    out->content = html_text_line(arena, span_of(posting->content), TEXT_UNSURE, ITEM_CONTENT_MAX);
    if (posting->category) /* one that the operator has dropped since is passed by */
        category_parse(run->extra_categories, span_trim(span_of(posting->category)), &out->category);
    return st == ST_NOT_FOUND ? arena_status(arena) : st;
}

static enum status ingest_articles(const struct posting_run *run, struct posted_item *posted, size_t count)
{
    static const enum receipt_fate fates[] = {
        [INGEST_UNCHANGED] = RECEIPT_UNCHANGED, [INGEST_ADDED] = RECEIPT_ADDED,     [INGEST_EDITED] = RECEIPT_UPDATED,
        [INGEST_BURIED] = RECEIPT_REMOVED,      [INGEST_REFUSED] = RECEIPT_REFUSED,
    };
    struct item *items = arena_alloc_array(run->arena, count, sizeof *items);
    enum status st = items ? ST_OK : status_fail(ST_NO_MEMORY, "out of memory");
    for (size_t i = 0; st == ST_OK && i < count; i++) /* the latest first, as in a feed */
        st = make_item(run, posted[i].posting, &items[count - 1 - i]);

    const struct ingest_batch batch = {
        .source_id = run->source->id, .rank = ORIGIN_WEBHOOK, .items = items, .count = count
    };
    struct ingest_result result;
    if (st == ST_OK)
        st = ingest_items(run->db, run->arena, &batch, &result);
    for (size_t i = 0; st == ST_OK && i < count; i++) {
        posted[i].fate = fates[result.verdicts[count - 1 - i].fate];
        posted[i].article_id = result.verdicts[count - 1 - i].article_id;
    }
    return st;
}

static enum status retract(const struct posting_run *run, struct posted_item *posted)
{
    const struct takedown_target target = { .url = posted->posting->url, .by_publisher = run->source->publisher_id };
    posted->fate = RECEIPT_RETRACTED;
    return takedown_article(run->db, run->arena, &target, &posted->article_id);
}

/* Whether the batch that begins at `first` has this key already. It has from now on. */
static bool is_in_batch(struct key_map *seen, struct fingerprint key, struct posted_item *item,
                        const struct posted_item *first)
{
    void **slot = key_map_slot(seen, key);
    const struct posted_item *earlier = *slot;
    *slot = item;
    return earlier && earlier >= first;
}

enum status posted_ingest(struct db *db, struct arena *arena, struct text_list extra_categories,
                          const struct inbox_source *source, struct posted_item *items, size_t count)
{
    const struct posting_run run = { db, arena, extra_categories, source };
    struct key_map seen;
    enum status st = key_map_make(arena, 2 * count, &seen);
    struct posted_item *first = items;
    for (struct posted_item *item = items; st == ST_OK && item < items + count; item++) {
        const struct posting *posting = item->posting;
        bool repeats = is_in_batch(&seen, intake_page_key(arena, posting->url), item, first);
        if (posting->guid)
            repeats |= is_in_batch(&seen, FINGERPRINT(span_of(posting->guid)), item, first);
        if ((repeats || posting->retracted) && item > first) {
            st = ingest_articles(&run, first, (size_t)(item - first));
            first = item;
        }
        if (st == ST_OK && posting->retracted)
            st = retract(&run, first++);
    }
    return st == ST_OK && first < items + count ? ingest_articles(&run, first, (size_t)(items + count - first)) : st;
}
