#include "jobs/parse/web_page.h"

#include "app/core/scan.h"
#include "app/core/url.h"
#include "jobs/parse/charset.h"
#include "jobs/parse/discover.h"
#include "jobs/parse/html_scan.h"
#include "jobs/parse/html_text.h"
#include "jobs/parse/item.h"
#include "jobs/parse/language.h"
#include "jobs/parse/link.h"

enum {
    SNIFFED_BYTES = 1024,
    MOST_TRIES = 20,    /* elements read in one search for a date or a picture */
    SMALL_ELEMENT = 40, /* nodes; a larger one is more than its name says */
    LONGEST_TAG = 16384,
};

static const char agent_token[] = "tidings";

/* NULL if it may be HTML. */
static const char *kind_of_text(struct span text)
{
    static const char *const feed_roots[] = { "rss", "feed", "rdf:RDF", "urlset", "sitemapindex" };
    struct html_token token;
    bool has_tag = false;
    for (struct span rest = text; !has_tag && html_scan_token(&rest, &token);)
        has_tag = token.kind == HTML_START;
    if (span_starts(text, "{") || span_starts(text, "[{"))
        return "JSON";
    if (has_tag && SPAN_IN(token.name, feed_roots))
        return "a feed or sitemap";
    const struct span head = scan_head(text, SNIFFED_BYTES);
    if (text.data[0] != '<' && scan_offset_of_char(head, '\0') < head.len)
        return "binary data";
    return has_tag ? NULL : "plain text";
}

static enum status decode(struct arena *arena, const struct page_input *input, struct span *out)
{
    if (input->body.len > PAGE_MAX_BYTES)
        return status_fail(ST_TOO_LARGE, "a page larger than %zu MiB", PAGE_MAX_BYTES / MIB);
    const char *kind = discover_binary_kind(input->body);
    if (!kind) {
        const enum status st = charset_decode(arena, input->body, input->content_type, out);
        if (st != ST_OK)
            return st;
        if (!span_trim(*out).len)
            return status_fail(ST_INVALID, "an empty reply");
        kind = kind_of_text(span_trim(*out));
    }
    return kind ? status_fail(ST_INVALID, "%s, not an HTML page", kind) : ST_OK;
}

/* "noindex, nofollow". In a header, "otherbot: noindex" is for that crawler alone. */
static void read_directives(struct web_page *page, struct span line)
{
    static const char *const with_values[] = { "max-snippet", "max-image-preview", "max-video-preview",
                                               "unavailable_after" };
    bool is_for_us = true;
    while (line.len) {
        struct span words = span_cut(&line, ",;");
        if (span_find(words, ":")) {
            const struct span name = span_trim(span_cut(&words, ":"));
            if (SPAN_IN(name, with_values)) {
                page->noimageindex |=
                    is_for_us && span_is_fold(name, "max-image-preview") && span_is_fold(span_trim(words), "none");
                continue;
            }
            if (!span_find(name, " ")) /* as the rest of a date has */
                is_for_us = span_is_fold(name, agent_token) || span_is_fold(name, "robots");
        }
        const bool none = scan_has_word(words, span_of("none"));
        page->noindex |= is_for_us && (none || scan_has_word(words, span_of("noindex")));
        page->nofollow |= is_for_us && (none || scan_has_word(words, span_of("nofollow")));
        page->noimageindex |= is_for_us && scan_has_word(words, span_of("noimageindex"));
    }
}

static void read_meta(struct web_page *page, const struct html_node *node)
{
    static const char *const keys[] = { "property", "name", "http-equiv" };
    const struct span content = html_value(node, "content");
    for (size_t i = 0; content.len && i < COUNT_OF(keys); i++) {
        const struct span name = html_value(node, keys[i]);
        if (span_is_fold(name, "robots") || span_is_fold(name, agent_token) || span_is_fold(name, "x-robots-tag"))
            read_directives(page, content);
        else if (name.len && page->meta_count < PAGE_METAS_MAX)
            page->metas[page->meta_count++] = (struct page_meta){ name, content };
    }
}

/* These belong in the head, but one stray element there puts all that follows it in the body. */
static void read_head(struct web_page *page)
{
    node_id title = 0, base = 0;
    for (node_id id = 1; id < page->tree.count;) {
        const struct html_node *node = &page->tree.nodes[id];
        if (node->tag == GUMBO_TAG_META)
            read_meta(page, node);
        else if (node->tag == GUMBO_TAG_TITLE && !title)
            title = id;
        else if (node->tag == GUMBO_TAG_BASE && !base && html_attribute(node, "href"))
            base = id;
        id = node->tag == GUMBO_TAG_SVG ? node->end : id + 1;
    }
    page->title = title ? html_tree_text(page->arena, &page->tree, title, ITEM_TITLE_MAX + PAGE_SITE_NAME_MAX) : NULL;
    page->base = link_resolve(page->arena, page->url, html_value(&page->tree.nodes[base], "href"));
    page->base = page->base ? page->base : page->url;
}

static const char *language_of(const struct web_page *page)
{
    const struct html_node *root = &page->tree.nodes[page->tree.count > 1];
    const struct span stated[] = { html_value(root, "lang"), html_value(root, "xml:lang"),
                                   web_page_meta(page, "content-language"), web_page_meta(page, "og:locale"),
                                   web_page_meta(page, "dc.language") };
    const char *language = NULL;
    for (size_t i = 0; i < COUNT_OF(stated) && !language; i++)
        language = language_tag(page->arena, stated[i]);
    return language;
}

enum status web_page_open(struct arena *arena, const struct page_input *input, struct web_page *out)
{
    *out = (struct web_page){
        .arena = arena,
        .url = url_normalize(arena, input->url),
        .metas = arena_alloc_array(arena, PAGE_METAS_MAX, sizeof *out->metas),
    };
    if (!out->url || !out->metas)
        return arena->failed ? arena_status(arena) : status_fail(ST_INVALID, "a page needs an http(s) address");
    struct span text = { 0 };
    enum status st = timezone_load(arena, input->timezone, &out->hints.zone);
    if (st == ST_OK)
        st = decode(arena, input, &text);
    if (st == ST_OK)
        st = html_tree_parse(arena, text, &out->tree);
    if (st != ST_OK)
        return st;

    read_head(out);
    /* An article may be about bot checks, or be called "Just a moment...". */
    if (!web_page_meta(out, "og:title").len && discover_is_bot_check(text))
        return status_fail(ST_INVALID, "blocked by a bot check");
    for (struct span headers = span_of(input->robots_tag); headers.len;)
        read_directives(out, span_cut(&headers, "\n"));
    const struct span site_name = web_page_meta(out, "og:site_name");
    out->site_name = html_text_line(arena, site_name.len ? site_name : web_page_meta(out, "application-name"),
                                    TEXT_UNSURE, PAGE_SITE_NAME_MAX);
    out->hints.language = language_of(out);
    out->zones = page_zones(arena, &out->tree);
    return arena_status(arena);
}

struct span web_page_meta(const struct web_page *page, const char *name)
{
    for (size_t i = 0; i < page->meta_count; i++)
        if (span_is_fold(page->metas[i].name, name))
            return page->metas[i].content;
    return span_of(NULL);
}

unix_time web_page_date_of(const struct web_page *page, node_id node)
{
    static const char *const attributes[] = { "datetime",  "content",   "data-datetime", "data-timestamp",
                                              "data-date", "data-time", "title" };
    for (size_t i = 0; i < COUNT_OF(attributes); i++) {
        const unix_time time = date_parse(html_value(&page->tree.nodes[node], attributes[i]), page->hints);
        if (time != TIME_NONE)
            return time;
    }
    /* "3 May 2026 (updated 4 May)", "3 May 2026 | 5 comments", "City desk · 3 May 2026". */
    static const char *const marks[] = { "(", "（", "|", "·", "•", "Updated", "updated" };
    struct span rest = span_of(html_tree_text(page->arena, &page->tree, node, DATE_MAX_BYTES));
    unix_time time = date_parse(rest, page->hints);
    while (rest.len && time == TIME_NONE) {
        size_t first = 0;
        for (size_t i = 1; i < COUNT_OF(marks); i++)
            first = scan_offset_of(rest, marks[i]) < scan_offset_of(rest, marks[first]) ? i : first;
        time = date_parse(scan_past(&rest, marks[first]), page->hints);
    }
    return time;
}

static bool is_named_as_date(const struct html_node *node)
{
    static const char *const words[] = { "date",    "time",      "timestamp", "datetime", "pubdate", "pubtime",
                                         "publish", "published", "posted",    "dateline", "datum",   "fecha",
                                         "created", "submitted", "byline",    "meta",     "info" };
    return html_is_element(node) && NODE_IS_NAMED(node, words);
}

static unix_time first_date(const struct web_page *page, node_id from, node_id to, unsigned unwanted, bool by_name)
{
    static const char *const updates[] = { "updated", "modified", "update" };
    static const char *const originals[] = { "published" };
    unix_time updated = TIME_NONE;
    size_t tries = 0;
    for (node_id id = from; id < to && tries < MOST_TRIES; id++) {
        const struct html_node *node = &page->tree.nodes[id];
        if ((page->zones[id] & unwanted) || node->end - id > SMALL_ELEMENT ||
            !(by_name ? is_named_as_date(node) : node->tag == GUMBO_TAG_TIME))
            continue;
        tries++;
        const unix_time time = web_page_date_of(page, id);
        if (time != TIME_NONE && (!NODE_IS_NAMED(node, updates) || NODE_IS_NAMED(node, originals)))
            return updated != TIME_NONE && updated < time ? updated : time;
        updated = updated == TIME_NONE ? time : updated;
    }
    return updated;
}

unix_time web_page_date_among(const struct web_page *page, node_id from, node_id to, unsigned unwanted_zones)
{
    const unix_time time = first_date(page, from, to, unwanted_zones, false);
    return time != TIME_NONE ? time : first_date(page, from, to, unwanted_zones, true);
}

/* The address in style="background-image: url(...)". */
static struct span background_of(const struct html_node *node)
{
    struct span style = html_value(node, "style");
    scan_past(&style, "background");
    scan_past(&style, "url(");
    struct span url = span_trim(span_cut(&style, ")"));
    return scan_char(&url, '"') || scan_char(&url, '\'') ? span_cut(&url, "\"'") : url;
}

/* False if the node offers none. */
static bool consider_picture(const struct web_page *page, const struct html_node *node, struct picture *best)
{
    const bool is_like_image = node->tag == GUMBO_TAG_SOURCE || span_is_fold(node->name, "amp-img");
    if (node->tag == GUMBO_TAG_IMG || node->tag == GUMBO_TAG_VIDEO) {
        picture_consider_html(page->arena, best, page->base, node->source);
    } else if (is_like_image && !span_starts_fold(html_value(node, "type"), "video")) {
        const struct span attributes = scan_head(span_skip(node->source, 1 + node->name.len), LONGEST_TAG);
        picture_consider_html(page->arena, best, page->base,
                              span_of(arena_printf(page->arena, "<img%.*s", SPAN_ARG(attributes))));
    } else {
        const struct span url = background_of(node);
        picture_consider(page->arena, best, page->base, (struct picture_offer){ .url = url, .role = PICTURE_INLINE });
        return url.len > 0;
    }
    return true;
}

const char *web_page_picture_among(const struct web_page *page, node_id from, node_id to, unsigned unwanted_zones)
{
    static const char *const not_pictures[] = { "logo", "avatar", "icon", "author" };
    struct picture best = { 0 };
    const char *alternative = NULL; /* a <source> may be in a format that few can read, so its <img> comes first */
    size_t tries = 0;
    for (node_id id = from; id < to && !best.url && tries < MOST_TRIES; id++) {
        const struct html_node *node = &page->tree.nodes[id];
        if (!html_is_element(node) || (page->zones[id] & unwanted_zones))
            continue;
        if (id > from && node->end - id <= SMALL_ELEMENT && NODE_IS_NAMED(node, not_pictures)) {
            id = node->end - 1;
            continue;
        }
        struct picture source = { 0 };
        tries += consider_picture(page, node, node->tag == GUMBO_TAG_SOURCE ? &source : &best);
        alternative = alternative ? alternative : source.url;
        if (alternative && node->tag == GUMBO_TAG_IMG)
            break;
    }
    return url_normalize(page->arena, best.url ? best.url : alternative);
}
