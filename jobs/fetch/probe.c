#include "jobs/fetch/probe.h"

#include "app/core/scan.h"
#include "jobs/fetch/link_header.h"
#include "jobs/fetch/origin.h"
#include "jobs/fetch/reply.h"
#include "jobs/fetch/sitemap.h"
#include "jobs/parse/discover.h"
#include "jobs/parse/feed_api.h"
#include "jobs/parse/feed_recipe.h"
#include "jobs/parse/html_entity.h"
#include "jobs/parse/html_scan.h"

#define WORDPRESS_RELATION "https://api.w.org/"

enum { MOST_NAMED_TRIED = 5, MOST_SITEMAPS_TRIED = 3 };

static const char *const usual_paths[] = { "feed",     "rss",       "feed.xml",  "rss.xml",
                                           "atom.xml", "index.xml", "feed.json", "news-sitemap.xml" };
static const struct recipe feed_recipe = { .kind = SOURCE_FEED };
static const struct recipe wordpress_recipe = { SOURCE_JSON, { [RECIPE_PRESET] = PRESET_WORDPRESS } };

struct search {
    struct scout *scout;
    struct arena *arena;
    const struct source_spec *given;
    struct fetch_reply reply; /* the latest */
    struct probed *found;
};

static void aim(struct search *search, const char *url, const struct recipe *recipe)
{
    const struct source_spec *given = search->given;
    search->found->spec =
        (struct source_spec){ url, *recipe, origin_is_same(given->url, url) ? given->secret_header : NULL,
                              given->timezone };
}

static enum status read_as(struct search *search, const struct fetch_reply *reply)
{
    struct probed *found = search->found;
    return harvest_read(search->arena, search->scout->settings, &found->spec, NULL, reply, &found->harvest);
}

static enum status fetch(struct search *search, const char *url, const struct recipe *recipe)
{
    aim(search, url, recipe);
    const struct fetch_request request = harvest_request(search->arena, &search->found->spec, NULL);
    return recipe->kind == SOURCE_PAGE ? scout_get_page(search->scout, search->arena, request, &search->reply)
                                       : scout_get(search->scout, search->arena, &request, &search->reply);
}

static enum status try_address(struct search *search, const char *url, const struct recipe *recipe)
{
    const enum status st = fetch(search, url, recipe);
    return st == ST_OK ? read_as(search, &search->reply) : st;
}

static bool try_feed(struct search *search, const char *url)
{
    return url && try_address(search, url, &feed_recipe) == ST_OK;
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

static bool is_wordpress_list(const char *url)
{
    return span_find(span_of(url), "/wp/v2/") || span_find_fold(span_of(url), "%2Fwp%2Fv2%2F");
}

const char *probe_wordpress_posts(struct arena *arena, const char *url)
{
    const struct span text = span_of(url);
    if (is_wordpress_list(url))
        return url;
    if (span_ends_fold(text, "rest_route=/")) /* a site without pretty addresses */
        return arena_printf(arena, "%swp/v2/posts", url);
    const char *folder = folder_of(arena, url);
    const bool is_root = span_ends_fold(span_of(folder), "/wp-json/");
    return url_resolve(arena, folder, span_of(is_root ? "wp/v2/posts" : "wp-json/wp/v2/posts"));
}

static bool try_feeds(struct search *search, const struct discovery *discovery, const char *folder)
{
    for (size_t i = 0; i < discovery->feeds.count && i < MOST_NAMED_TRIED; i++)
        if (try_feed(search, url_normalize(search->arena, discovery->feeds.items[i])))
            return true;
    /* Only below the address given: the feed at the root of a shared host would be someone else's. */
    for (size_t i = 0; folder && i < COUNT_OF(usual_paths); i++)
        if (try_feed(search, url_resolve(search->arena, folder, span_of(usual_paths[i]))))
            return true;
    return false;
}

static bool gives_news(const struct harvest *harvest)
{
    if (harvest->feed.format != FEED_SITEMAP_INDEX)
        return harvest->feed.count > 0;
    return harvest->links.count && sitemap_is_for_news(harvest->links.items[0].url);
}

/* The "Sitemap:" lines of robots.txt, those that say "news" first. */
static bool try_sitemaps(struct search *search, const char *page_url)
{
    const struct span robots = scout_robots_text(search->scout, page_url);
    int tried = 0;
    for (int wants_news = 1; wants_news >= 0; wants_news--) {
        for (struct span rest = robots; rest.len && tried < MOST_SITEMAPS_TRIED;) {
            struct span line = span_cut(&rest, "\r\n");
            if (!span_ends_fold(span_trim(span_cut(&line, ":")), "sitemap"))
                continue;
            const char *url = url_normalize(search->arena, url_resolve(search->arena, page_url, span_cut(&line, "#")));
            if (!url || sitemap_is_for_news(url) != (wants_news == 1))
                continue;
            tried++;
            if (try_feed(search, url) && gives_news(&search->found->harvest))
                return true;
        }
    }
    return false;
}

static const char *advertised_api(struct arena *arena, const struct fetch_reply *page)
{
    struct span address = link_header_find(page->links, WORDPRESS_RELATION);
    struct span html = page->body;
    for (struct html_token token; !address.len && html_scan_token(&html, &token);)
        if (token.tag == GUMBO_TAG_LINK && span_is(html_scan_value(&token, "rel"), WORDPRESS_RELATION))
            address = html_entity_decode(arena, html_scan_value(&token, "href"));
    return address.len ? url_normalize(arena, url_resolve(arena, page->url, address)) : NULL;
}

/* Every page of a site advertises its API, but only to the front page do all its posts belong. */
static bool try_wordpress(struct search *search, const struct fetch_reply *page, const char *folder)
{
    const char *root = advertised_api(search->arena, page);
    if (!root || !folder)
        return false;
    const struct span path = url_split(span_of(root)).path;
    const struct span page_path = url_split(span_of(folder)).path;
    return span_equal(scan_head(path, page_path.len), page_path) &&
           try_address(search, probe_wordpress_posts(search->arena, root), &wordpress_recipe) == ST_OK &&
           search->found->harvest.feed.count;
}

static enum status try_scraping(struct search *search, const struct fetch_reply *page, struct recipe recipe)
{
    recipe.kind = SOURCE_PAGE;
    aim(search, search->given->url, &recipe);
    const enum status st = scout_check_robots(search->scout, page->url);
    return st == ST_OK ? read_as(search, page) : st;
}

/* `page` is no feed, for the reason given. */
static enum status try_from_page(struct search *search, const struct fetch_reply *page, const char *reason,
                                 bool feeds_only)
{
    struct arena *arena = search->arena;
    struct probed *found = search->found;
    const struct feed_input input = reply_as_input(arena, search->scout->settings, page, NULL);
    struct discovery discovery;
    enum status st = discover_feeds(arena, &input, &discovery);
    if (st != ST_OK)
        return st;
    found->page_url = input.url;
    found->site_name = discovery.site_name;
    const char *folder = folder_of(arena, page->url);
    if (try_feeds(search, &discovery, folder))
        return ST_OK;

    found->is_fallback = true;
    if (span_is(url_split(span_of(folder)).path, "/") && try_sitemaps(search, page->url))
        return ST_OK;
    if (feeds_only)
        return status_fail(ST_NOT_FOUND, "%s, and no feed was found from it", reason);
    if (try_wordpress(search, page, folder))
        return ST_OK;
    st = try_scraping(search, page, feed_recipe);
    if (st == ST_OK || st == ST_NO_MEMORY)
        return st;
    return status_fail(ST_NOT_FOUND, "%s, and no feed was found from it; nor can it be scraped: %s", reason,
                       status_cause(st));
}

static bool is_json(struct span body)
{
    const struct span text = span_trim(span_starts(body, "\xEF\xBB\xBF") ? span_skip(body, 3) : body);
    return span_starts(text, "{") || span_starts(text, "[");
}

static enum status check_recipe(struct search *search, const struct recipe *recipe)
{
    const enum status st = feed_recipe_check(recipe);
    search->found->blames_recipe = st != ST_OK;
    return st;
}

/* The address has been fetched, and the reply tells whether the operator's options are paths or selectors. */
static enum status try_with_options(struct search *search)
{
    const struct fetch_reply reply = search->reply;
    struct recipe recipe = search->given->recipe;
    recipe.kind = is_json(reply.body) ? SOURCE_JSON : SOURCE_PAGE;
    const enum status st = check_recipe(search, &recipe);
    if (st != ST_OK || recipe.kind == SOURCE_PAGE)
        return st == ST_OK ? try_scraping(search, &reply, recipe) : st;
    aim(search, search->given->url, &recipe);
    return read_as(search, &reply);
}

static enum status try_everything(struct search *search, bool feeds_only)
{
    const struct source_spec *given = search->given;
    enum status st = fetch(search, given->url, &feed_recipe);
    if (st != ST_OK)
        return st;
    if (recipe_has_fields(&given->recipe, RECIPE_ITEM))
        return try_with_options(search);
    const struct fetch_reply page = search->reply;
    st = read_as(search, &page);
    if (st != ST_INVALID || discover_is_bot_check(page.body))
        return st;
    if (is_json(page.body))
        return feeds_only ? st : try_with_options(search);
    const char *reason = arena_strdup(search->arena, status_cause(st));
    return try_from_page(search, &page, reason ? reason : "not a feed", feeds_only);
}

static const char *way_of(const struct probed *found)
{
    const struct feed *feed = &found->harvest.feed;
    if (found->spec.recipe.kind == SOURCE_PAGE)
        return "a web page, whose links to articles are followed";
    if (found->spec.recipe.kind == SOURCE_JSON)
        return found->spec.recipe.fields[RECIPE_PRESET] ? "a WordPress API" : "a JSON API";
    if (feed->format == FEED_SITEMAP)
        return found->harvest.links.count ? "a sitemap, whose pages are read" : "a news sitemap";
    return feed->format == FEED_SITEMAP_INDEX ? "a sitemap index" : "a feed";
}

/* Settles as much as the options and the address tell, and returns whether that includes the kind. */
static bool infer(struct arena *arena, const struct source_wish *wish, struct source_spec *out)
{
    *out = wish->spec;
    struct recipe *recipe = &out->recipe;
    const bool may_be_json = !wish->has_kind || recipe->kind == SOURCE_JSON;
    if (may_be_json && !recipe->fields[RECIPE_PRESET] && is_wordpress_list(out->url))
        recipe->fields[RECIPE_PRESET] = PRESET_WORDPRESS;
    if (may_be_json && recipe->fields[RECIPE_PRESET])
        out->url = probe_wordpress_posts(arena, out->url);
    if (!may_be_json || !recipe_has_fields(recipe, RECIPE_SUMMARY))
        return wish->has_kind;
    recipe->kind = SOURCE_JSON;
    return true;
}

enum status probe_blindly(struct arena *arena, const struct source_wish *wish, struct source_spec *out)
{
    if (!infer(arena, wish, out) && recipe_has_fields(&out->recipe, RECIPE_ITEM))
        return status_fail(ST_INVALID, "say whether the options are for --kind page or --kind json");
    return out->url ? feed_recipe_check(&out->recipe) : status_fail(ST_INVALID, "the address is too long");
}

/* The posts were not where WordPress has them, so the address given may be their list, behind a proxy. */
static enum status try_as_given(struct search *search, const char *url, enum status first)
{
    const char *cause = arena_strdup(search->arena, status_cause(first));
    if (try_address(search, url, &search->given->recipe) == ST_OK)
        return ST_OK;
    return status_fail(first, "no WordPress API at %s: %s", url_redact(search->arena, search->given->url),
                       cause ? cause : "");
}

enum status probe_source(struct scout *scout, const struct source_wish *wish, struct probed *out)
{
    struct source_spec given;
    const bool has_kind = infer(scout->arena, wish, &given);
    struct search search = { .scout = scout, .arena = scout->arena, .given = &given, .found = out };
    *out = (struct probed){ 0 };
    enum status st = has_kind ? check_recipe(&search, &given.recipe) : ST_OK;
    if (st == ST_OK)
        st = given.recipe.kind == SOURCE_FEED ? try_everything(&search, has_kind)
                                              : try_address(&search, given.url, &given.recipe);
    if (st != ST_OK && !out->blames_recipe && !text_equal(given.url, wish->spec.url))
        st = try_as_given(&search, wish->spec.url, st);
    out->way = way_of(out);
    return st;
}
