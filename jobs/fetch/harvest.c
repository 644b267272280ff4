#include "jobs/fetch/harvest.h"

#include "app/core/utf8.h"
#include "jobs/fetch/link_header.h"
#include "jobs/fetch/origin.h"
#include "jobs/fetch/paging.h"
#include "jobs/fetch/reply.h"
#include "jobs/fetch/sitemap.h"
#include "jobs/parse/extract.h"
#include "jobs/parse/feed_recipe.h"

struct reading {
    struct arena *arena;
    const struct source_spec *source;
    const struct fetch_reply *reply;
    int64_t depth; /* of the links that it gives */
};

struct fetch_request harvest_request(struct arena *arena, const struct source_spec *source,
                                     const struct source_link *link)
{
    const enum source_kind kind = source->recipe.kind;
    const bool is_article = link && link->role == LINK_ARTICLE;
    const char *url = link ? link->url : paging_first(arena, &source->recipe, source->url);
    return (struct fetch_request){
        .url = url,
        .accept = is_article || kind == SOURCE_PAGE ? ACCEPT_PAGE
                  : kind == SOURCE_JSON             ? ACCEPT_JSON
                                                    : ACCEPT_FEED,
        .secret_header = origin_is_same(source->url, url) ? source->secret_header : NULL,
        .stay = is_article, /* robots.txt has a say in each hop */
    };
}

bool harvest_is_dead_end(const struct source_link *link, const struct fetch_reply *reply)
{
    if (reply->st != ST_OK || link->role == LINK_SITEMAP)
        return false;
    return reply->code == 404 || reply->code == 410 || (reply->code == 400 && link->role == LINK_NEXT_PAGE);
}

/* Its `url` is NULL if the address is of no use. */
static struct source_link link_to(const struct reading *reading, enum link_role role, const char *url, unix_time time)
{
    const char role_name = (char)('0' + role);
    url = role == LINK_ARTICLE ? url_clean(reading->arena, url) : url_normalize(reading->arena, url);
    return (struct source_link){
        .key = FINGERPRINT((struct span){ &role_name, 1 }, span_of(url_identity(reading->arena, url))),
        .role = role,
        .depth = reading->depth,
        .url = url,
        .stated_at = time,
    };
}

static struct page_input as_page(const struct reading *reading)
{
    const struct fetch_reply *reply = reading->reply;
    return (struct page_input){ reply->body, url_clean(reading->arena, reply->url), reply->content_type,
                                reading->source->timezone, reply->robots_tag };
}

/* The first, unless it is only a day, in any time zone, and the second tells the time as well. */
static unix_time better_date(unix_time first, unix_time second)
{
    if (first == TIME_NONE || second == TIME_NONE)
        return first == TIME_NONE ? second : first;
    const bool is_coarser = (first % DAY == 0 && second % DAY != 0) || (first % HOUR == 0 && second % HOUR != 0);
    return is_coarser && second >= first && second < first + DAY ? second : first;
}

/* What the operator's selectors pick stands. Otherwise the page knows best, and its list fills the gaps. */
static enum status read_article(const struct reading *reading, const struct source_link *link, struct harvest *out)
{
    const char *const *selectors = reading->source->recipe.fields;
    const struct page_input input = as_page(reading);
    struct extracted *page = arena_alloc(reading->arena, sizeof *page);
    const enum status st = page ? extract_article(reading->arena, &input, page) : arena_status(reading->arena);
    if (st != ST_OK || !page)
        return st;
    struct item *item = &page->item;
    if (link->title && (!item->title || selectors[RECIPE_TITLE]))
        item->title = link->title;
    item->published_at = selectors[RECIPE_DATE] ? better_date(link->stated_at, item->published_at)
                                                : better_date(item->published_at, link->stated_at);
    if (link->image && (!item->image || selectors[RECIPE_PICTURE]) && !page->noimageindex)
        item->image = link->image;
    if (page->noindex)
        return status_fail(ST_NOT_FOUND, "marked noindex");
    if (!item->title || !(page->is_article || selectors[RECIPE_ITEM] || selectors[RECIPE_LINK]))
        return status_fail(ST_NOT_FOUND, "not an article");
    *out = (struct harvest){ .feed = { .items = item, .count = 1 }, .rank = ORIGIN_PAGE };
    return ST_OK;
}

static enum status read_page(const struct reading *reading, struct harvest *out)
{
    const struct page_input input = as_page(reading);
    const struct page_selectors selectors = feed_recipe_selectors(&reading->source->recipe);
    struct page_links page;
    const enum status st = page_links(reading->arena, &input, &selectors, &page);
    if (st != ST_OK || !page.count)
        return st != ST_OK ? st : status_fail(ST_INVALID, "%s", page.problem);

    struct source_link *links = arena_alloc_array(reading->arena, page.count, sizeof *links);
    *out = (struct harvest){
        .feed = { .title = page.site_name ? page.site_name : page.title,
                  .home_url = input.url,
                  .warning = page.problem },
        .rank = ORIGIN_PAGE,
        .links = { links, 0 },
    };
    for (size_t i = 0; links && i < page.count; i++) {
        struct source_link link = link_to(reading, LINK_ARTICLE, page.items[i].url, page.items[i].published_at);
        link.title = page.items[i].title;
        link.image = page.items[i].image;
        if (link.url)
            links[out->links.count++] = link;
    }
    return ST_OK;
}

static void choose_from_sitemap(const struct reading *reading, struct harvest *harvest)
{
    struct feed *feed = &harvest->feed;
    const bool is_index = feed->format == FEED_SITEMAP_INDEX;
    /* Beside news entries, the plain ones are what the publisher does not call news. */
    if (!feed->link_count || feed->count || (is_index && reading->depth > SITEMAP_DEPTH_MAX))
        return;
    const size_t count = is_index ? sitemap_choose_children(feed) : sitemap_choose_pages(feed);
    struct source_link *links = arena_alloc_array(reading->arena, count, sizeof *links);
    harvest->links.items = links;
    for (size_t i = 0; links && i < count; i++) {
        const struct source_link link =
            link_to(reading, is_index ? LINK_SITEMAP : LINK_ARTICLE, feed->links[i].url, feed->links[i].modified_at);
        if (link.url)
            links[harvest->links.count++] = link;
    }
}

static void find_next_page(const struct reading *reading, struct harvest *harvest)
{
    const struct recipe *recipe = &reading->source->recipe;
    const char *url = harvest->feed.count ? paging_next(reading->arena, recipe, reading->reply, &harvest->feed) : NULL;
    if (!url || text_equal(url, reading->reply->url))
        return;
    harvest->at_last_page = reading->depth >= API_PAGES_MAX;
    if (harvest->at_last_page)
        return;
    harvest->next_page = link_to(reading, LINK_NEXT_PAGE, url, TIME_NONE);
    if (recipe->fields[RECIPE_PAGE_PARAM]) /* an API that ignores the parameter would seem endless */
        harvest->next_page.body_key = FINGERPRINT(reading->reply->body);
}

/* WebSub has headers outrank the document. */
static const char *stated_link(const struct reading *reading, const char *relation, const char *in_document)
{
    const struct span header = link_header_find(reading->reply->links, relation);
    return header.len ? url_resolve(reading->arena, url_clean(reading->arena, reading->reply->url), header)
                      : in_document;
}

static void find_hub(const struct reading *reading, struct feed *feed)
{
    feed->hub = url_normalize(reading->arena, stated_link(reading, "hub", feed->hub));
    const char *self = stated_link(reading, "self", feed->self);
    /* The hub knows the topic by the publisher's own spelling. */
    feed->self = self && utf8_is_valid(span_of(self)) ? self : reading->reply->url;
}

static enum status read_document(const struct reading *reading, const struct fetch_settings *settings,
                                 struct harvest *out)
{
    const struct feed_input input = reply_as_input(reading->arena, settings, reading->reply, reading->source->timezone);
    const enum status st = feed_parse_source(reading->arena, &input, &reading->source->recipe, &out->feed);
    if (st != ST_OK)
        return st;
    const enum feed_format format = out->feed.format;
    const bool is_sitemap = format == FEED_SITEMAP || format == FEED_SITEMAP_INDEX;
    out->rank = is_sitemap ? ORIGIN_SITEMAP : ORIGIN_FEED;
    if (is_sitemap)
        choose_from_sitemap(reading, out);
    else if (format == FEED_API)
        find_next_page(reading, out);
    else
        find_hub(reading, &out->feed);
    return ST_OK;
}

enum status harvest_read(struct arena *arena, const struct fetch_settings *settings, const struct source_spec *source,
                         const struct source_link *link, const struct fetch_reply *reply, struct harvest *out)
{
    const struct reading reading = { arena, source, reply, link ? link->depth + 1 : 1 };
    *out = (struct harvest){ 0 };
    const enum status st = link && link->role == LINK_ARTICLE   ? read_article(&reading, link, out)
                           : source->recipe.kind == SOURCE_PAGE ? read_page(&reading, out)
                                                                : read_document(&reading, settings, out);
    return st == ST_OK ? arena_status(arena) : st;
}
