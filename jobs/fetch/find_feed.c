#include "jobs/fetch/find_feed.h"

#include "app/core/url.h"
#include "jobs/fetch/reply.h"
#include "jobs/parse/discover.h"

enum { MOST_NAMED_TRIED = 5 };

static const char *const usual_paths[] = { "feed",     "rss",       "feed.xml",  "rss.xml",
                                           "atom.xml", "index.xml", "feed.json", "news-sitemap.xml" };

struct search {
    struct arena *arena;
    const struct fetch_settings *settings;
    struct fetcher *fetcher;
    struct fetch_reply reply; /* the latest */
    struct found_feed *found;
};

static enum status try_address(struct search *search, const char *url)
{
    const struct fetch_request request = { .url = url, .accept = ACCEPT_FEED };
    enum status st = fetcher_get(search->fetcher, search->arena, &request, &search->reply);
    if (st == ST_OK)
        st = reply_check(&search->reply);
    if (st != ST_OK)
        return st;
    search->found->url = url;
    const struct feed_input input = reply_as_input(search->arena, search->settings, &search->reply, NULL);
    return feed_parse(search->arena, &input, &search->found->feed);
}

static bool try_another(struct search *search, const char *url)
{
    if (!url || search->reply.code == 429)
        return false;
    clock_sleep_ms(search->settings->host_delay_ms);
    return try_address(search, url) == ST_OK;
}

static bool try_usual_paths(struct search *search, const char *folder)
{
    for (size_t i = 0; folder && i < COUNT_OF(usual_paths); i++)
        if (try_another(search, url_resolve(search->arena, folder, span_of(usual_paths[i]))))
            return true;
    return false;
}

/* "/news" is a folder itself, while "/news/index.html" is in one. */
static const char *folder_of(struct arena *arena, const char *url)
{
    const struct span path = url_split(span_of(url)).path;
    struct span name = { "", 0 };
    for (struct span rest = path; rest.len;)
        name = span_cut(&rest, "/");
    const bool needs_slash = !span_ends_fold(path, "/") && !span_find(name, ".");
    return url_resolve(arena, url, span_of(needs_slash ? arena_printf(arena, "%.*s/", SPAN_ARG(path)) : "."));
}

/* `page` is no feed. ST_NOT_FOUND if it leads to none. */
static enum status try_from_page(struct search *search, const struct fetch_reply *page)
{
    struct arena *arena = search->arena;
    const struct feed_input input = reply_as_input(arena, search->settings, page, NULL);
    struct discovery discovery;
    const enum status st = discover_feeds(arena, &input, &discovery);
    if (st != ST_OK)
        return st;
    search->found->page_url = input.url;
    search->found->site_name = discovery.site_name;
    for (size_t i = 0; i < discovery.feeds.count && i < MOST_NAMED_TRIED; i++)
        if (try_another(search, url_normalize(arena, discovery.feeds.items[i])))
            return ST_OK;

    /* Only below the address given: the feed at the root of a shared host would be someone else's. */
    return try_usual_paths(search, folder_of(arena, page->url)) ? ST_OK : ST_NOT_FOUND;
}

enum status find_feed(struct arena *arena, const struct settings *settings, const char *url, struct found_feed *out)
{
    *out = (struct found_feed){ 0 };
    struct search search = { .arena = arena, .settings = &settings->fetch, .found = out };
    enum status st = fetcher_create(settings, &search.fetcher);
    if (st == ST_OK)
        st = try_address(&search, url);

    const struct fetch_reply page = search.reply;
    if (st == ST_INVALID && page.st == ST_OK && !discover_is_bot_check(page.body)) {
        const char *cause = arena_strdup(arena, status_cause(st));
        st = try_from_page(&search, &page);
        if (st == ST_NOT_FOUND)
            st = status_fail(ST_NOT_FOUND, "%s, and no feed was found from it", cause ? cause : "not a feed");
    }
    fetcher_free(search.fetcher);
    return st;
}
