#include "jobs/fetch/sitemap.h"

#include <stdlib.h>

#include "app/core/scan.h"
#include "app/core/url.h"

#define STALE_AFTER (30 * DAY) /* before the newest child's date */

/* Whether the address, after its host, has one of the words between characters that are not letters. */
static bool has_word(const char *url, const char *const *words, size_t count)
{
    for (struct span rest = span_of(url_split(span_of(url)).path.data); rest.len; scan_take(&rest, 1))
        if (span_in_fold(scan_while(&rest, ascii_is_letter), words, count))
            return true;
    return false;
}

bool sitemap_is_for_news(const char *url)
{
    static const char *const words[] = { "news", "newssitemap", "sitemapnews", "googlenews", "gnews" };
    return has_word(url, words, COUNT_OF(words));
}

static bool may_list_articles(const char *url)
{
    static const char *const words[] = { "category", "categories", "tag",        "tags",     "author", "authors",
                                         "users",    "taxonomies", "attachment", "sections", "topics" };
    const struct span text = span_of(url);
    return !has_word(url, words, COUNT_OF(words)) && !span_find(text, "/page-sitemap") &&
           !span_find(text, "sitemap-posts-page-") && !span_find(text, "/sitemap-pages.");
}

/* Keeps those that pass, unless none does. */
static size_t prefer(struct feed_link *links, size_t count, bool (*passes)(const char *url))
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (passes(links[i].url))
            links[kept++] = links[i];
    return kept ? kept : count;
}

/* Among equals a higher number in the name is the later: sitemap-12.xml, sitemap-2026-12.xml. */
static int newest_first(const void *left, const void *right)
{
    const struct feed_link *a = left;
    const struct feed_link *b = right;
    if (a->modified_at != b->modified_at)
        return a->modified_at < b->modified_at ? 1 : -1;
    return strverscmp(b->url, a->url);
}

/* With no dates, the newest are at one end or the other. */
static size_t keep_both_ends(struct feed_link *links, size_t count, size_t most)
{
    if (count > most)
        memmove(links + most / 2, links + count - (most - most / 2), (most - most / 2) * sizeof *links);
    return count < most ? count : most;
}

static size_t keep_newest(struct feed_link *links, size_t count, size_t most)
{
    bool is_dated = false;
    for (size_t i = 0; i < count; i++)
        is_dated = is_dated || links[i].modified_at != TIME_NONE;
    if (!is_dated)
        return keep_both_ends(links, count, most);
    qsort(links, count, sizeof *links, newest_first);
    return count < most ? count : most;
}

size_t sitemap_choose_children(struct feed *index)
{
    struct feed_link *links = index->links;
    const size_t candidates = prefer(links, prefer(links, index->link_count, may_list_articles), sitemap_is_for_news);
    size_t kept = 0;
    for (size_t i = 0, count = keep_newest(links, candidates, SITEMAP_CHILDREN_MAX); i < count; i++)
        if (links[i].modified_at == TIME_NONE || links[i].modified_at > links[0].modified_at - STALE_AFTER)
            links[kept++] = links[i];
    return kept;
}

size_t sitemap_choose_pages(struct feed *sitemap)
{
    return keep_newest(sitemap->links, sitemap->link_count, SITEMAP_PAGES_MAX);
}
