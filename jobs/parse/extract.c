#include "jobs/parse/extract.h"

#include "app/core/domain.h"
#include "app/core/scan.h"
#include "app/core/url.h"
#include "jobs/parse/article_url.h"
#include "jobs/parse/headline.h"
#include "jobs/parse/language.h"
#include "jobs/parse/link.h"
#include "jobs/parse/page_body.h"
#include "jobs/parse/page_facts.h"

enum {
    FULL_TEXT_BYTES = 700, /* more than any teaser has */
    FEWEST_TEASERS = 5,    /* on a page that lists articles */
    TEASER_WEIGHT = 50,    /* bytes of prose that outweigh one */
};

/* From the most trusted. */
enum vocabulary { JSON_LD, METAS, MICRODATA, VOCABULARIES };

struct reading {
    struct web_page page;
    struct page_facts facts[VOCABULARIES];
    struct page_body body;
    const char *title;
};

static const char *line_of(const struct reading *reading, struct span text, size_t max_chars)
{
    return text.len ? html_text_line(reading->page.arena, text, TEXT_UNSURE, max_chars) : NULL;
}

static const char *title_of(const struct reading *reading)
{
    const char *titles[VOCABULARIES], *names[VOCABULARIES];
    for (size_t i = 0; i < VOCABULARIES; i++) {
        titles[i] = line_of(reading, reading->facts[i].title, ITEM_TITLE_MAX + PAGE_SITE_NAME_MAX);
        names[i] = line_of(reading, reading->facts[i].site_name, PAGE_SITE_NAME_MAX);
    }
    const struct span title = headline_choose(&(struct headline_clues){
        .stated = { titles, VOCABULARIES },
        .tab = reading->page.title,
        .headings = { reading->body.headings, reading->body.heading_count },
        .main_heading = reading->body.main_heading,
        .site_names = { names, VOCABULARIES },
        .domain = span_of(domain_registrable(reading->page.arena, reading->page.url)),
    });
    return title.len ? span_dup(reading->page.arena, title) : NULL;
}

static const char *summary_of(const struct reading *reading)
{
    for (size_t i = 0; i < VOCABULARIES; i++) {
        const char *summary = line_of(reading, reading->facts[i].summary, ITEM_SUMMARY_MAX);
        if (summary && !headline_same(span_of(summary), span_of(reading->title)))
            return summary;
    }
    return page_body_opening(&reading->page, &reading->body, reading->title);
}

/* Of the statements of one moment, one that gives its zone is better than one that leaves it to us. */
static unix_time stated_date(const struct reading *reading)
{
    struct date_hints elsewhere = reading->page.hints;
    if (timezone_load(reading->page.arena, "+00:01", &elsewhere.zone) != ST_OK)
        return TIME_NONE;
    unix_time first = TIME_NONE;
    for (size_t i = 0; i < VOCABULARIES; i++) {
        const struct span text = reading->facts[i].published;
        const unix_time time = date_parse(text, reading->page.hints);
        first = first == TIME_NONE ? time : first;
        if (time != TIME_NONE && time == date_parse(text, elsewhere) && time > first - DAY && time < first + 2 * DAY)
            return time;
    }
    return first;
}

static unix_time date_of(const struct reading *reading)
{
    const struct web_page *page = &reading->page;
    unix_time time = stated_date(reading);
    if (time != TIME_NONE)
        return time;
    time = page_body_date(page, &reading->body, reading->title);
    /* A date in the text may be another article's, or today's; that in the address never changes. */
    const unix_time day = date_parse(span_of(article_url_day(page->arena, page->url)), page->hints);
    if (day != TIME_NONE && (time < day - DAY || time > day + 2 * DAY))
        return day;
    for (size_t i = 0; i < VOCABULARIES && time == TIME_NONE; i++)
        time = date_parse(reading->facts[i].modified, page->hints);
    return time;
}

static struct span link_href(const struct web_page *page, const char *relation)
{
    for (node_id id = 1; id < page->tree.count; id++) {
        const struct html_node *node = &page->tree.nodes[id];
        if (node->tag == GUMBO_TAG_LINK && scan_has_word(html_value(node, "rel"), span_of(relation)))
            return html_value(node, "href");
    }
    return span_of(NULL);
}

/* Open Graph's comes first: the publisher chose and cropped it for a card like ours. */
static const char *picture_of(const struct reading *reading)
{
    static const enum vocabulary order[] = { METAS, JSON_LD, MICRODATA };
    const struct web_page *page = &reading->page;
    for (size_t i = 0; i < COUNT_OF(order); i++)
        if (reading->facts[order[i]].picture.url)
            return reading->facts[order[i]].picture.url;
    struct picture linked = { 0 };
    picture_consider(page->arena, &linked, page->base,
                     (struct picture_offer){ .url = link_href(page, "image_src"), .role = PICTURE_MAIN });
    return linked.url ? linked.url : page_body_picture(page, &reading->body, reading->title);
}

/* A template that gives every page the same canonical address would make one article of them all. */
static bool is_fit_canonical(const struct web_page *page, const char *url)
{
    struct arena *arena = page->arena;
    if (!url || article_url_is_home(url) ||
        !text_equal(domain_of_outlet(arena, url), domain_of_outlet(arena, page->url)))
        return false;
    const enum article_odds odds = article_url_odds(url);
    if (odds != ARTICLE_UNSURE)
        return odds == ARTICLE_LIKELY;
    const struct url own = url_split(span_of(page->url));
    const struct span path = url_split(span_of(url)).path;
    if (!span_equal(scan_head(own.path, path.len), path))
        return article_url_odds(page->url) != ARTICLE_LIKELY || own.path.len <= 1;
    struct span rest = span_skip(own.path, path.len);
    scan_char(&rest, '/');
    if (rest.len)
        return span_is(rest, "amp") || span_is(rest, "amp/");
    /* Only the query differs. One with a number in it may be what names the article. */
    const bool has_number = own.query.len && strpbrk(own.query.data, "0123456789");
    return !has_number && article_url_odds(page->url) != ARTICLE_LIKELY;
}

static const char *canonical_of(const struct reading *reading)
{
    const struct web_page *page = &reading->page;
    const struct span stated[] = { link_href(page, "canonical"), reading->facts[METAS].url };
    for (size_t i = 0; i < COUNT_OF(stated); i++) {
        const char *url = url_clean(page->arena, link_resolve(page->arena, page->base, stated[i]));
        /* Many sites that moved to https still say http here. */
        if (span_starts(span_of(url), "http:") && span_starts(span_of(page->url), "https:") &&
            span_equal(url_split(span_of(url)).authority, url_split(span_of(page->url)).authority))
            url = arena_printf(page->arena, "https%s", url + strlen("http"));
        if (is_fit_canonical(page, url))
            return url;
    }
    return NULL;
}

static bool is_error_title(struct span title)
{
    static const char *const titles[] = {
        "404",
        "404 not found",
        "404 page not found",
        "404 error",
        "error 404",
        "not found",
        "page not found",
        "error",
        "403 forbidden",
        "access denied",
        "log in",
        "sign in",
        "Seite nicht gefunden",
        "page introuvable",
        "página no encontrada",
    };
    for (size_t i = 0; i < COUNT_OF(titles); i++)
        if (headline_same(title, span_of(titles[i])))
            return true;
    return false;
}

/* A link from a list of articles led here, so it takes evidence to say no. */
static bool is_article(const struct reading *reading, const struct item *item)
{
    const struct page_facts *facts = reading->facts;
    const struct page_body *body = &reading->body;
    if (!item->title || is_error_title(span_of(item->title)) || article_url_is_home(reading->page.url))
        return false;
    if (facts[JSON_LD].kind != PAGE_UNSAID)
        return facts[JSON_LD].kind == PAGE_ARTICLE;
    /* Some systems call every page but the first an article. */
    const bool says_so = facts[METAS].kind == PAGE_ARTICLE || facts[MICRODATA].kind == PAGE_ARTICLE;
    if (says_so && stated_date(reading) != TIME_NONE)
        return true;
    if (facts[METAS].kind == PAGE_LISTING)
        return false;
    const enum article_odds odds = article_url_odds(reading->page.url);
    if (body->prose_bytes >= FULL_TEXT_BYTES &&
        (odds == ARTICLE_LIKELY || body->prose_bytes > TEASER_WEIGHT * body->teasers))
        return true;
    const bool has_headline = headline_same(span_of(body->main_heading), span_of(item->title));
    return (odds == ARTICLE_LIKELY && (says_so || has_headline)) ||
           (body->teasers < FEWEST_TEASERS && !body->has_password_field);
}

static void add_lists(const struct reading *reading, struct item_draft *draft)
{
    for (size_t i = 0; i < VOCABULARIES; i++) {
        const struct item_draft *lists = &reading->facts[i].lists;
        if (!draft->author_count) {
            memcpy(draft->authors, lists->authors, sizeof draft->authors);
            draft->author_count = lists->author_count;
        }
        if (!draft->tag_count) {
            memcpy(draft->tags, lists->tags, sizeof draft->tags);
            draft->tag_count = lists->tag_count;
        }
        if (!draft->media_count) {
            memcpy(draft->media, lists->media, sizeof draft->media);
            draft->media_count = lists->media_count;
        }
    }
    if (!draft->author_count)
        item_draft_add_author(draft, span_of(page_body_author(&reading->page, &reading->body, reading->title)));
}

static enum status read_article(struct arena *arena, struct reading *reading, struct extracted *out)
{
    const struct web_page *page = &reading->page;
    struct page_facts *facts = reading->facts;
    for (size_t i = 0; i < VOCABULARIES; i++)
        facts[i].lists.scratch = page->arena;
    page_facts_from_json_ld(page, &facts[JSON_LD]);
    page_facts_from_metas(page, &facts[METAS]);
    page_facts_from_microdata(page, &facts[MICRODATA]);
    page_body_find(page, &reading->body);
    reading->title = title_of(reading);
    if (!page->hints.language)
        reading->page.hints.language = language_tag(page->arena, facts[JSON_LD].language);

    struct item_draft draft = {
        .scratch = page->arena,
        .base = page->base,
        .title = { .text = span_of(reading->title), .kind = TEXT_PLAIN },
        .summary = { .text = span_of(reading->title ? summary_of(reading) : NULL), .kind = TEXT_PLAIN },
        .link = page->url,
        .original_link = canonical_of(reading),
        .language = page->hints.language,
        .is_dated = true,
        .published_at = date_of(reading),
        .picture.url = page->noimageindex ? NULL : picture_of(reading),
    };
    add_lists(reading, &draft);
    const char *site_name =
        page->site_name ? page->site_name : line_of(reading, facts[JSON_LD].site_name, PAGE_SITE_NAME_MAX);
    out->site_name = arena_strdup(arena, site_name);
    out->noindex = page->noindex;
    out->noimageindex = page->noimageindex;
    const enum status st = item_draft_finish(arena, &draft, &out->item);
    out->is_article = st == ST_OK && is_article(reading, &out->item);
    return st;
}

enum status extract_article(struct arena *arena, const struct page_input *input, struct extracted *out)
{
    *out = (struct extracted){ .item.published_at = TIME_NONE };
    struct arena scratch = web_page_arena();
    struct reading reading = { 0 };
    enum status st = web_page_open(&scratch, input, &reading.page);
    if (st == ST_OK)
        st = read_article(arena, &reading, out);
    arena_free(&scratch);
    return st;
}
