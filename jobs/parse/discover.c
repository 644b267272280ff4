#include "jobs/parse/discover.h"

#include "app/core/gzip.h"
#include "app/core/scan.h"
#include "app/core/url.h"
#include "jobs/parse/charset.h"
#include "jobs/parse/feed_vocabulary.h"
#include "jobs/parse/html_entity.h"
#include "jobs/parse/html_scan.h"
#include "jobs/parse/html_text.h"
#include "jobs/parse/link.h"

enum {
    MOST_FEEDS = 20,
    MOST_CANDIDATES = 200,
    LONGEST_SITE_NAME = 100,
    LONGEST_ANCHOR_TEXT = 200,
};

#define CHALLENGE_REACH (64 * KIB)
#define SMALL_PAGE (8 * KIB)

/* From the likeliest to be the site's main feed. */
enum likelihood { DECLARED, DECLARED_JSON, ANCHOR_BY_ADDRESS, ANCHOR_BY_TEXT, COMMENTS, LIKELIHOODS };

struct search {
    struct arena *arena;
    const char *base;
    bool has_base;
    struct {
        const char *url;
        enum likelihood likelihood;
    } candidates[MOST_CANDIDATES];
    size_t count;
    struct span site_name, application_name, title;
};

static void add_candidate(struct search *search, struct span address, struct span label, enum likelihood likelihood)
{
    /* Anchors leave room for a declaration that comes late in the page. */
    const size_t room = likelihood < ANCHOR_BY_ADDRESS ? MOST_CANDIDATES : MOST_CANDIDATES - MOST_FEEDS;
    if (search->count >= room || address.len > URL_MAX || span_starts(address, "#"))
        return;
    struct arena *arena = search->arena;
    const char *url = url_normalize(arena, link_resolve(arena, search->base, html_entity_decode(arena, address)));
    if (!url)
        return;
    const bool comments = span_find_fold(address, "comments") || span_find_fold(label, "comments");
    search->candidates[search->count].url = url;
    search->candidates[search->count++].likelihood = comments ? COMMENTS : likelihood;
}

static void read_link(struct search *search, const struct html_token *link)
{
    static const char *const xml_types[] = {
        "application/rss+xml", "application/atom+xml", "application/rdf+xml", "application/x-rss+xml", "text/xml",
        "application/xml"
    };
    const struct span relation = html_scan_value(link, "rel");
    const struct span address = html_scan_value(link, "href");

    const bool is_feed = scan_has_word(relation, span_of("feed"));
    if (!is_feed && !scan_has_word(relation, span_of("alternate")))
        return;
    struct span parameters = html_entity_decode(search->arena, html_scan_value(link, "type"));
    const struct span type = span_trim(span_cut(&parameters, ";"));
    /* WordPress declares its API as plain JSON too. */
    const bool json =
        span_is_fold(type, "application/feed+json") ||
        (span_is_fold(type, "application/json") && span_find(address, "feed") && !span_find(address, "wp-json"));
    if (json || SPAN_IN(type, xml_types) || (is_feed && !type.len))
        add_candidate(search, address, html_scan_value(link, "title"), json ? DECLARED_JSON : DECLARED);
}

static bool looks_like_feed(struct span address)
{
    static const char *const names[] = { "feed",     "rss",     "atom",      "rss2",     "feed.xml", "index.xml",
                                         "atom.xml", "rss.php", "feed.json", "rss2.xml", "index.rdf" };
    static const char *const networks[] = { "linkedin.com", "facebook.com", "feedly.com", "youtube.com/feed/" };
    const struct url url = url_split(address);
    if (scan_has_any(address, networks, COUNT_OF(networks)))
        return false;
    struct span last = span_of(NULL);
    bool in_feed_folder = false;
    for (struct span path = url.path; path.len;) {
        in_feed_folder = in_feed_folder || span_starts_fold(last, "rss") || span_starts_fold(last, "feed");
        last = span_cut(&path, "/");
    }
    return SPAN_IN(last, names) || span_ends_fold(last, ".rss") || span_ends_fold(last, ".atom") ||
           (span_ends_fold(last, ".xml") && (in_feed_folder || span_find_fold(last, "rss"))) ||
           span_is_fold(url.scheme, "feed") || span_starts_fold(url.host, "feeds.") ||
           span_starts(url.query, "feed=") || span_find(url.query, "format=rss") || span_find(url.query, "format=feed");
}

/* The text between a start tag and the next tag. */
static struct span text_at(struct span rest)
{
    return span_trim(scan_head(rest, scan_offset_of_char(rest, '<')));
}

static void read_anchor(struct search *search, const struct html_token *anchor, struct span rest)
{
    static const char *const labels[] = { "rss", "rss feed", "rss-feed", "atom", "atom feed", "feed", "flux rss" };
    const struct span address = html_scan_value(anchor, "href");
    const struct span label = text_at(scan_head(rest, LONGEST_ANCHOR_TEXT));
    if (looks_like_feed(address))
        add_candidate(search, address, label, ANCHOR_BY_ADDRESS);
    else if (SPAN_IN(label, labels) || SPAN_IN(html_scan_value(anchor, "title"), labels))
        add_candidate(search, address, label, ANCHOR_BY_TEXT);
}

static void read_tag(struct search *search, const struct html_token *token, struct span rest)
{
    if (token->tag == GUMBO_TAG_LINK) {
        read_link(search, token);
    } else if (token->tag == GUMBO_TAG_A) {
        read_anchor(search, token, rest);
    } else if (token->tag == GUMBO_TAG_TITLE && !search->title.len) {
        search->title = text_at(rest);
    } else if (token->tag == GUMBO_TAG_BASE && !search->has_base) {
        const char *base = link_resolve(search->arena, search->base, html_scan_value(token, "href"));
        search->has_base = base != NULL;
        search->base = base ? base : search->base;
    } else if (token->tag == GUMBO_TAG_META) {
        const struct span property = html_scan_value(token, "property");
        const struct span name = property.len ? property : html_scan_value(token, "name");
        if (span_is_fold(name, "og:site_name"))
            search->site_name = html_scan_value(token, "content");
        else if (span_is_fold(name, "application-name"))
            search->application_name = html_scan_value(token, "content");
    }
}

/* A title in parts does not say which of them is the site's name. */
static const char *site_name_of(const struct search *search)
{
    static const char *const separators[] = { " | ", " - ", " – ", " — ", ": ", " · " };
    const struct span stated = search->site_name.len ? search->site_name : search->application_name;
    if (stated.len)
        return html_text_line(search->arena, stated, TEXT_UNSURE, LONGEST_SITE_NAME);
    const char *title =
        search->title.len ? html_text_line(search->arena, search->title, TEXT_UNSURE, LONGEST_SITE_NAME) : NULL;
    return scan_has_any(span_of(title), separators, COUNT_OF(separators)) ? NULL : title;
}

enum status discover_feeds(struct arena *arena, const struct feed_input *page, struct discovery *out)
{
    *out = (struct discovery){ 0 };
    struct span html;
    const enum status st = charset_decode(arena, page->body, page->content_type, &html);
    const char **feeds = arena_alloc_array(arena, MOST_FEEDS, sizeof *feeds);
    if (st != ST_OK || !feeds)
        return st != ST_OK ? st : arena_status(arena);

    struct search search = { .arena = arena, .base = page->url };
    for (struct html_token token; html_scan_token(&html, &token);)
        if (token.kind == HTML_START)
            read_tag(&search, &token, html);

    *out = (struct discovery){ .site_name = site_name_of(&search), .feeds = { feeds, 0 } };
    for (enum likelihood likelihood = DECLARED; likelihood < LIKELIHOODS; likelihood++)
        for (size_t i = 0; i < search.count && out->feeds.count < MOST_FEEDS; i++)
            if (search.candidates[i].likelihood == likelihood && !text_list_has(out->feeds, search.candidates[i].url))
                feeds[out->feeds.count++] = search.candidates[i].url;
    return arena_status(arena);
}

const char *discover_binary_kind(struct span body)
{
    if (gzip_is_compressed(body))
        return "compressed data";
    if (span_starts(body, "%PDF-"))
        return "a PDF document";
    if (span_starts(body, "\x89PNG") || span_starts(body, "\xFF\xD8\xFF") || span_starts(body, "GIF8"))
        return "a picture";
    return NULL;
}

bool discover_is_bot_check(struct span body)
{
    /* clang-format off */
    static const char *const titles[] = {
        "Just a moment...", "Just a moment…", "Attention Required!", "Checking your browser", "One moment, please",
        "DDoS-Guard", "Are you a robot", "Human Verification", "Bot Verification", "Pardon Our Interruption",
        "Access to this page has been denied", "Vercel Security Checkpoint", "Sucuri WebSite Firewall",
        "Making sure you", "Client Challenge", "Robot Challenge", "Radware Bot Manager",
    };
    static const char *const challenges[] = {
        "_cf_chl_opt", "cf-browser-verification", "captcha-delivery.com", "px-captcha", "anubis_challenge",
        "/.well-known/sgcaptcha", "Incapsula incident ID", "sucuri_cloudproxy_js",
    };
    /* Ordinary pages load these too. */
    static const char *const scripts[] = {
        "_Incapsula_Resource", "awswaf.com", "errors.edgesuite.net", "errors&#46;edgesuite&#46;net",
        "Verify you are human", "verify you are human",
    };
    /* clang-format on */
    const struct span head = scan_head(body, CHALLENGE_REACH);
    /* A feed may well carry a story about these. */
    if (span_find(head, "jsonfeed.org") || xml_repair_find_root(head, &feed_outline).is_known)
        return false;
    if (scan_has_any(head, challenges, COUNT_OF(challenges)) ||
        (body.len < SMALL_PAGE && scan_has_any(body, scripts, COUNT_OF(scripts))))
        return true;
    struct span rest = head;
    for (struct html_token token; html_scan_token(&rest, &token);)
        if (token.tag == GUMBO_TAG_TITLE)
            return scan_has_any(text_at(rest), titles, COUNT_OF(titles));
    return false;
}
