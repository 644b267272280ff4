#include "jobs/parse/page_body.h"

#include "app/core/scan.h"
#include "app/core/utf8.h"
#include "jobs/parse/headline.h"
#include "jobs/parse/html_text.h"
#include "jobs/parse/item.h"

enum {
    TEASER_BYTES = 25,
    SENTENCE_BYTES = 60, /* a shorter paragraph at the start is a byline or a label */
    LEAD_IN_NODES = 20,  /* how far before the heading its date or picture may be */
    BYLINE_NODES = 20,
    BYLINE_BYTES = 80,
    DATELINE_REACH = 120, /* nodes after the heading */
    MOST_PARAGRAPHS = 50,
};

struct range {
    node_id from, to;
};

static bool is_prose(const struct web_page *page, node_id id)
{
    return !html_is_element(&page->tree.nodes[id]) &&
           !(page->zones[id] & (ZONE_NOT_CONTENT | ZONE_HEADING | ZONE_LINK));
}

static void find_text(const struct web_page *page, struct page_body *out)
{
    const struct html_node *nodes = page->tree.nodes;
    node_id *holders = arena_alloc_array(page->arena, page->tree.count, sizeof *holders);
    uint32_t *weights = arena_alloc_array(page->arena, page->tree.count, sizeof *weights);
    for (node_id id = 1; holders && weights && id < page->tree.count; id++) {
        const struct html_node *node = &nodes[id];
        const bool is_part = !html_is_element(node) || node->tag == GUMBO_TAG_P || html_text_is_inline(node->tag);
        const node_id holder = holders[id] = is_part ? holders[node->parent] : id;
        const size_t bytes = html_is_element(node) ? 0 : span_trim(node->source).len;
        out->teasers += bytes >= TEASER_BYTES && (page->zones[id] & (ZONE_NOT_CONTENT | ZONE_LINK)) == ZONE_LINK;
        out->has_password_field |= node->tag == GUMBO_TAG_INPUT && !(page->zones[id] & ZONE_NOT_CONTENT) &&
                                   span_is_fold(html_value(node, "type"), "password");
        weights[holder] += is_prose(page, id) ? (uint32_t)bytes : 0;
        if (weights[holder] > out->prose_bytes) {
            out->text = holder;
            out->prose_bytes = weights[holder];
        }
    }
}

static bool is_lesser_heading(const struct html_node *node)
{
    static const char *const words[] = { "headline", "title" };
    return node->tag == GUMBO_TAG_H2 ||
           (node->tag != GUMBO_TAG_H1 && html_is_element(node) && NODE_IS_NAMED(node, words));
}

static void add_headings(const struct web_page *page, bool lesser, struct page_body *out)
{
    const size_t most = lesser ? PAGE_HEADINGS_MAX : PAGE_HEADINGS_MAX / 2;
    const unsigned unwanted = lesser ? ZONE_NOT_CONTENT | ZONE_LINK : ZONE_UNREAD;
    size_t tries = 0;
    for (node_id id = 1; id < page->tree.count && out->heading_count < most && tries < MOST_PARAGRAPHS; id++) {
        const struct html_node *node = &page->tree.nodes[id];
        if ((page->zones[id] & unwanted) || !(lesser ? is_lesser_heading(node) : node->tag == GUMBO_TAG_H1))
            continue;
        tries++;
        const char *text = html_tree_text(page->arena, &page->tree, id, ITEM_TITLE_MAX);
        if (!text)
            continue;
        if (!lesser && !out->main_heading && !(page->zones[id] & ZONE_NOT_CONTENT))
            out->main_heading = text;
        out->heading_nodes[out->heading_count] = id;
        out->headings[out->heading_count++] = text;
    }
}

void page_body_find(const struct web_page *page, struct page_body *out)
{
    *out = (struct page_body){ 0 };
    find_text(page, out);
    add_headings(page, false, out);
    add_headings(page, true, out);
}

static struct range range_of(const struct web_page *page, const struct page_body *body, const char *title)
{
    node_id heading = 0;
    for (size_t i = 0; i < body->heading_count && !heading; i++)
        if (headline_same(span_of(body->headings[i]), span_of(title)))
            heading = body->heading_nodes[i];
    for (size_t i = 0; i < body->heading_count && !heading; i++)
        if (body->headings[i] == body->main_heading)
            heading = body->heading_nodes[i];
    const node_id from = heading ? heading : body->text;
    const node_id end = page->tree.nodes[body->text].end;
    return (struct range){ from, end > from ? end : page->tree.count };
}

const char *page_body_opening(const struct web_page *page, const struct page_body *body, const char *title)
{
    const struct html_node *nodes = page->tree.nodes;
    const struct range range = range_of(page, body, title);
    struct buf opening = buf_in(page->arena);
    const char *first = NULL;
    size_t paragraphs = 0;
    for (node_id id = range.from; body->text && id < range.to; id++) {
        if (nodes[id].tag != GUMBO_TAG_P || (page->zones[id] & (ZONE_NOT_CONTENT | ZONE_LINK)))
            continue;
        const char *text = html_tree_text(page->arena, &page->tree, id, ITEM_SUMMARY_MAX);
        first = first ? first : text;
        if (text && (opening.len || strlen(text) >= SENTENCE_BYTES))
            buf_printf(&opening, "%s ", text);
        if (++paragraphs == MOST_PARAGRAPHS || opening.len >= ITEM_SUMMARY_MAX / 2)
            break;
    }
    if (opening.len)
        return utf8_line(page->arena, buf_span(&opening), ITEM_SUMMARY_MAX);
    /* Older pages part their paragraphs with <br>. */
    for (node_id id = body->text; body->text && id < nodes[body->text].end; id++)
        if (is_prose(page, id) && span_trim(nodes[id].source).len >= SENTENCE_BYTES)
            return html_tree_text(page->arena, &page->tree, id, ITEM_SUMMARY_MAX);
    return first;
}

static node_id lead_in(struct range range)
{
    return range.from > LEAD_IN_NODES ? range.from - LEAD_IN_NODES : 0;
}

unix_time page_body_date(const struct web_page *page, const struct page_body *body, const char *title)
{
    const struct range range = range_of(page, body, title);
    /* The site's header often shows today's date. The zone of the heading itself was misjudged. */
    const unsigned unwanted = (ZONE_UNREAD | ZONE_MENU | ZONE_ADVERT) & ~(unsigned)page->zones[range.from];
    const node_id near = range.to - range.from > DATELINE_REACH ? range.from + DATELINE_REACH : range.to;
    unix_time time = web_page_date_among(page, range.from, near, unwanted);
    if (time == TIME_NONE)
        time = web_page_date_among(page, lead_in(range), range.to, ZONE_NOT_CONTENT);
    for (node_id id = range.from; time == TIME_NONE && id < near; id++)
        if (!html_is_element(&page->tree.nodes[id]) && !(page->zones[id] & (unwanted | ZONE_HEADING | ZONE_LINK)) &&
            span_trim(page->tree.nodes[id].source).len < BYLINE_BYTES)
            time = web_page_date_of(page, id);
    return time;
}

const char *page_body_picture(const struct web_page *page, const struct page_body *body, const char *title)
{
    const struct range range = range_of(page, body, title);
    /* A <noscript> holds the real picture of a page that loads them late. */
    const unsigned unwanted = ZONE_MENU | ZONE_ADVERT | ZONE_ASIDE;
    const char *url = web_page_picture_among(page, range.from, range.to, unwanted);
    return url ? url : web_page_picture_among(page, lead_in(range), range.from, unwanted | ZONE_LINK);
}

const char *page_body_author(const struct web_page *page, const struct page_body *body, const char *title)
{
    static const char *const words[] = { "author", "byline", "autor", "auteur" };
    const struct range range = range_of(page, body, title);
    const char *author = NULL;
    node_id end = range.to;
    size_t tries = 0;
    /* The innermost of the first: a byline holds the date too, and the name is in an element of its own. */
    for (node_id id = lead_in(range); id < end && tries < MOST_PARAGRAPHS; id++) {
        const struct html_node *node = &page->tree.nodes[id];
        if (!html_is_element(node) || (page->zones[id] & ZONE_NOT_CONTENT) || node->end - id > BYLINE_NODES ||
            !(scan_has_word(html_value(node, "rel"), span_of("author")) || NODE_IS_NAMED(node, words)))
            continue;
        tries++;
        const char *text = html_tree_text(page->arena, &page->tree, id, ITEM_AUTHOR_MAX);
        if (text && strlen(text) > strlen("By") && strlen(text) < BYLINE_BYTES && !strpbrk(text, "0123456789:")) {
            author = text;
            end = node->end;
        }
    }
    return author;
}
