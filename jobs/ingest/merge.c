#include "jobs/ingest/merge.h"

#include "app/core/category.h"
#include "app/core/url.h"
#include "app/core/utf8.h"

/* "general" is the lack of a category, which leaves it to the article's tags and text. */
static const char *unless_general(const char *category)
{
    return text_equal(category, CATEGORY_GENERAL) ? NULL : category;
}

static struct text_list with_added(struct arena *arena, struct text_list list, const char *text)
{
    if (!text || text_list_has(list, text))
        return list;
    const char **items = arena_alloc_array(arena, list.count + 1, sizeof *items);
    if (!items)
        return list;
    for (size_t i = 0; i < list.count; i++)
        items[i] = list.items[i];
    items[list.count] = text;
    return (struct text_list){ items, list.count + 1 };
}

/* Adds `regions` and `categories` after those that the record has. */
static void add_places(struct arena *arena, struct article_record *record, struct text_list regions,
                       struct text_list categories)
{
    for (size_t i = 0; i < regions.count; i++)
        record->regions = with_added(arena, record->regions, regions.items[i]);
    for (size_t i = 0; i < categories.count; i++)
        record->sourced = with_added(arena, record->sourced, unless_general(categories.items[i]));
}

static void add_places_of_source(struct arena *arena, struct article_record *record, const struct intake_source *source)
{
    add_places(arena, record, (struct text_list){ &source->region, 1 }, (struct text_list){ &source->category, 1 });
}

static struct text_list flat_media(struct arena *arena, const struct item *item)
{
    const char **pairs = item->media_count ? arena_alloc_array(arena, item->media_count, 2 * sizeof *pairs) : NULL;
    for (size_t i = 0; pairs && i < item->media_count; i++) {
        pairs[2 * i] = item->media[i].url;
        pairs[2 * i + 1] = item->media[i].type ? item->media[i].type : "";
    }
    return (struct text_list){ pairs, pairs ? 2 * item->media_count : 0 };
}

/* For an item with no words at all, such as a lone picture. */
static const char *title_from_address(struct arena *arena, const char *url)
{
    struct buf decoded = buf_in(arena);
    url_add_decoded(&decoded, span_of(url_identity(arena, url)), false);
    return utf8_line(arena, buf_span(&decoded), ITEM_TITLE_MAX);
}

static struct article_record as_offered(struct arena *arena, const struct intake_source *source, enum origin_rank rank,
                                        const struct candidate *candidate)
{
    const struct item *item = candidate->item;
    struct article_record record = {
        .published_at = candidate->published_at,
        .publisher_id = source->publisher_id,
        .origin_id = source->id,
        .origin_rank = rank,
        .url_key = candidate->url_key,
        .content_key = candidate->keys[KEY_CONTENT],
        .url = item->url,
        .title = item->title ? item->title : title_from_address(arena, item->url),
        .summary = item->summary,
        .author = item->author,
        .language = item->language,
        .image_url = item->image,
        .content = item->content,
        .stated = unless_general(item->category),
        .tags = item->tags,
        .media = flat_media(arena, item),
    };
    add_places_of_source(arena, &record, source);
    return record;
}

static void add_list(struct buf *out, struct text_list list)
{
    for (size_t i = 0; i < list.count; i++) {
        buf_add_text(out, list.items[i]);
        buf_add_char(out, '\n');
    }
    buf_add_char(out, '\n');
}

/* Of all that a source can say of an article. */
static struct fingerprint words_key(struct arena *arena, const struct article_record *record)
{
    struct buf lists = buf_in(arena);
    add_list(&lists, record->tags);
    add_list(&lists, record->media);
    return FINGERPRINT(span_of(record->url), span_of(record->title), span_of(record->summary), span_of(record->author),
                       span_of(record->language), span_of(record->image_url), span_of(record->content),
                       span_of(record->stated), buf_span(&lists));
}

static void fill_gaps(struct article_record *record, const struct article_record *from)
{
    record->summary = record->summary ? record->summary : from->summary;
    record->author = record->author ? record->author : from->author;
    record->language = record->language ? record->language : from->language;
    record->image_url = record->image_url ? record->image_url : from->image_url;
    record->content = record->content ? record->content : from->content;
    record->stated = record->stated ? record->stated : from->stated;
    record->tags = record->tags.count ? record->tags : from->tags;
    record->media = record->media.count ? record->media : from->media;
}

/* The offered words, in the stored article's place. */
static struct article_record in_place_of(const struct article_record *offered, const struct article_record *stored)
{
    struct article_record record = *offered;
    record.id = stored->id;
    record.version = stored->version;
    record.published_at = stored->published_at;
    return record;
}

static struct article_record edited(const struct article_record *offered, const struct known_article *known)
{
    const struct article_record *stored = &known->record;
    const bool is_listed = fingerprint_is_set(known->listing.item_key);
    const bool is_origin = stored->origin_id == offered->origin_id;
    const bool outranks = offered->origin_rank > stored->origin_rank;
    const bool is_equal_revising = offered->origin_rank == stored->origin_rank && is_listed;
    if (!is_origin && !outranks && !is_equal_revising) {
        struct article_record record = *stored;
        fill_gaps(&record, offered);
        return record;
    }

    struct article_record record = in_place_of(offered, stored);
    record.regions = stored->regions;
    record.sourced = stored->sourced;
    record.language = record.language ? record.language : stored->language; /* which may have been detected */
    if (!is_origin) { /* what another source leaves out, it has not withdrawn */
        record.url = stored->url;
        record.url_key = stored->url_key;
        fill_gaps(&record, stored);
    }
    return record;
}

static bool differs(struct arena *arena, const struct article_record *a, const struct article_record *b)
{
    return a->publisher_id != b->publisher_id || a->origin_rank != b->origin_rank ||
           a->regions.count != b->regions.count || a->sourced.count != b->sourced.count ||
           !fingerprint_equal(words_key(arena, a), words_key(arena, b));
}

bool merge_candidate(struct arena *arena, const struct intake_source *source, enum origin_rank rank,
                     const struct candidate *candidate, struct intake_write *out)
{
    const struct article_record offered = as_offered(arena, source, rank, candidate);
    *out = (struct intake_write){ .record = offered, .listing = { candidate->guid_key, words_key(arena, &offered) } };
    const struct known_article *known = candidate->known;
    if (!known)
        return true;

    const struct article_record *stored = &known->record;
    const bool is_ours = stored->publisher_id == source->publisher_id;
    const bool says_something_new = !fingerprint_equal(out->listing.item_key, known->listing.item_key);
    struct article_record *record = &out->record;
    *record = *stored;
    if (!is_ours && identity_owns(arena, source, offered.url)) {
        *record = in_place_of(&offered, stored);
        add_places(arena, record, stored->regions, stored->sourced);
    } else if (says_something_new) {
        if (is_ours)
            *record = edited(&offered, known);
        if (!candidate->item->title && stored->origin_id != source->id) /* its address is a poorer headline */
            record->title = stored->title;
        add_places_of_source(arena, record, source);
    } else { /* what most items are, on most polls */
        return !fingerprint_equal(out->listing.guid_key, known->listing.guid_key);
    }

    record->content_key =
        identity_content_key(record->publisher_id, record->published_at, record->title, record->summary);
    out->record_changed = differs(arena, record, stored);
    if (!fingerprint_equal(offered.url_key, stored->url_key) && record->publisher_id == source->publisher_id)
        out->alias = fingerprint_equal(record->url_key, stored->url_key) ? offered.url_key : stored->url_key;
    return true;
}
