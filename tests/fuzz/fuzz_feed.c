#include "tests/fuzz/fuzz.h"

static void check_item(const struct item *item)
{
    assert(!item->link == !item->url && (item->title || item->url));
    assert(!item->link || (url_is_web(item->link) && utf8_is_valid(span_of(item->link))));
    assert(item->tags.count <= ITEM_TAGS_MAX && item->media_count <= ITEM_MEDIA_MAX);
    const char *const lines[] = { item->title, item->summary, item->guid, item->author, item->language };
    for (size_t i = 0; i < COUNT_OF(lines); i++)
        check_line(lines[i]);
    for (size_t i = 0; i < item->tags.count; i++)
        check_line(item->tags.items[i]);
    check_address(item->url);
    check_address(item->image);
    for (size_t i = 0; i < item->media_count; i++)
        check_address(item->media[i].url);
}

static void fuzz(struct arena *arena, struct span input)
{
    struct feed feed;
    const struct feed_input served = { .body = input, .url = "https://example.org/a/feed", .max_items = 20 };
    const enum status st = feed_parse(arena, &served, &feed);
    assert(st != ST_NO_MEMORY && (st == ST_OK || !span_starts(span_of(status_cause(st)), "XML that is damaged")));
    check_line(feed.title);
    assert(!feed.home_url || utf8_is_valid(span_of(feed.home_url)));
    for (size_t i = 0; i < feed.count; i++)
        check_item(&feed.items[i]);
}
