/* A link is an article's if its address or its text says so and nothing says otherwise, or if it stands in a list of
 * such links. */
#include <stdlib.h>

#include "app/core/scan.h"
#include "app/core/url.h"
#include "jobs/parse/page_entry.h"

enum {
    FEWEST_IN_LIST = 3,
    SENTENCE_BYTES = 12,    /* of text just before a link */
    PICTURE_REACH = 20,     /* nodes */
    FEWEST_FOR_PATTERN = 8, /* so many likely addresses show how the site spells an article's */
};

struct candidate {
    node_id link;
    uint32_t shape;
    const struct link_target *target;
    enum title_grade grade;
    bool has_headline;
    bool has_picture;
    bool is_in_card; /* it is the heading or the only link of an <article> */
    bool is_in_sentence;
    bool is_accepted;
};

/* Of the candidates with one shape. */
struct census {
    size_t all, likely, with_headline;
};

enum status page_entries_of_links(const struct page_anchors *anchors, const bool *chosen, struct page_entries *out)
{
    const struct web_page *page = anchors->page;
    const node_id *cards = page_anchors_cards(anchors, chosen);
    out->entries = arena_alloc_array(page->arena, PAGE_ANCHORS_MAX, sizeof *out->entries);
    out->count = 0;
    for (node_id id = 1; cards && out->entries && id < page->tree.count; id++)
        if (chosen[id] && anchors->targets[id])
            out->entries[out->count++] = (struct page_entry){ { [PAGE_ITEM] = cards[id], [PAGE_LINK] = id } };
    return arena_status(page->arena);
}

static bool may_be_article(const struct page_anchors *anchors, node_id id)
{
    const struct link_target *target = anchors->targets[id];
    if (!target || !target->is_same_site || target->odds == ARTICLE_NEVER ||
        (anchors->page->zones[id] & (ZONE_MENU | ZONE_ADVERT)))
        return false;
    static const char *const relations[] = { "tag", "category", "author", "sponsored", "next", "prev" };
    const struct span relation = html_value(&anchors->page->tree.nodes[id], "rel");
    for (size_t i = 0; i < COUNT_OF(relations); i++)
        if (scan_has_word(relation, span_of(relations[i])))
            return false;
    /* A site's other hosts are as often its shop or its job board. */
    return target->is_same_host || target->odds == ARTICLE_LIKELY;
}

static struct candidate candidate_of(const struct page_anchors *anchors, node_id link, node_id card)
{
    const struct web_page *page = anchors->page;
    const struct html_node *node = &page->tree.nodes[link];
    const struct html_node *before = node - 1;
    const struct link_title title = page_anchors_title(anchors, link, card);
    const bool is_only_link = page->tree.nodes[card].tag == GUMBO_TAG_ARTICLE && title.grade >= TITLE_NEARBY;
    return (struct candidate){
        .link = link,
        .shape = anchors->shapes[link],
        .target = anchors->targets[link],
        .grade = title.grade,
        .has_headline = page_anchors_is_headline(title.text),
        .has_picture = node->end - link < PICTURE_REACH && web_page_picture_among(page, link, node->end, 0),
        .is_in_card = is_only_link || ((page->zones[link] & ZONE_ARTICLE) && title.grade == TITLE_HEADING),
        .is_in_sentence = page->tree.nodes[node->parent].tag == GUMBO_TAG_P && before->parent == node->parent &&
                          !html_is_element(before) && span_trim(before->source).len >= SENTENCE_BYTES &&
                          span_ends_fold(before->source, " ") &&
                          ascii_is_letter(before->source.data[before->source.len - 2]),
    };
}

static int by_shape(const void *a, const void *b)
{
    const struct candidate *x = a, *y = b;
    return (x->shape > y->shape) - (x->shape < y->shape);
}

static bool is_accepted(const struct candidate *candidate, struct census list, bool has_pattern)
{
    const bool is_list = list.all >= FEWEST_IN_LIST;
    const bool among_headlines = is_list && 2 * list.with_headline >= list.all;
    const bool among_likely = is_list && 3 * list.likely >= 2 * list.all;
    const bool is_heading = candidate->grade == TITLE_HEADING;
    const bool is_likely = candidate->target->odds == ARTICLE_LIKELY;
    /* On a full page the bar is higher: its forums, games and older stories have such addresses too. */
    if (has_pattern && candidate->is_in_sentence)
        return false;
    if (has_pattern && is_likely)
        return candidate->has_headline || is_heading || among_headlines || candidate->has_picture;
    if (has_pattern)
        return candidate->has_headline && among_likely && among_headlines;
    if (is_likely)
        return candidate->has_headline || is_heading || among_headlines || among_likely || !is_list;
    return candidate->is_in_card || among_headlines || among_likely || (candidate->has_headline && is_heading);
}

static void judge(struct candidate *candidates, size_t count)
{
    size_t likely = 0, unsure = 0;
    for (size_t i = 0; i < count; i++)
        *(candidates[i].target->odds == ARTICLE_LIKELY ? &likely : &unsure) += candidates[i].has_headline;
    const bool has_pattern = likely >= FEWEST_FOR_PATTERN && likely >= 3 * unsure;

    qsort(candidates, count, sizeof *candidates, by_shape);
    for (size_t first = 0; first < count;) {
        struct census list = { 0 };
        for (size_t i = first; i < count && candidates[i].shape == candidates[first].shape; i++) {
            list.all++;
            list.likely += candidates[i].target->odds == ARTICLE_LIKELY;
            list.with_headline += candidates[i].has_headline;
        }
        for (size_t i = first; i < first + list.all; i++)
            candidates[i].is_accepted = is_accepted(&candidates[i], list, has_pattern);
        first += list.all;
    }
}

enum status page_entries_guess(const struct page_anchors *anchors, node_id within, struct page_entries *out)
{
    const struct web_page *page = anchors->page;
    const node_id end = page->tree.nodes[within].end;
    bool *chosen = arena_alloc_array(page->arena, page->tree.count, sizeof *chosen);
    bool *is_article = arena_alloc_array(page->arena, PAGE_ANCHORS_MAX, sizeof *is_article);
    struct candidate *candidates = arena_alloc_array(page->arena, PAGE_ANCHORS_MAX, sizeof *candidates);
    for (node_id id = within; chosen && id < end; id++)
        chosen[id] = may_be_article(anchors, id);
    const node_id *cards = chosen ? page_anchors_cards(anchors, chosen) : NULL;
    if (!cards || !is_article || !candidates)
        return arena_status(page->arena);

    size_t count = 0;
    for (node_id id = within; id < end; id++)
        if (chosen[id])
            candidates[count++] = candidate_of(anchors, id, cards[id]);
    judge(candidates, count);
    /* An article's other links, such as its picture's, come with it. */
    for (size_t i = 0; i < count; i++)
        is_article[candidates[i].target->number] |= candidates[i].is_accepted;
    for (size_t i = 0; i < count; i++)
        chosen[candidates[i].link] = is_article[candidates[i].target->number];
    return page_entries_of_links(anchors, chosen, out);
}
