#include "jobs/parse/page_links.h"

#include "app/core/utf8.h"
#include "jobs/parse/page_entry.h"

enum {
    CARD_NODES_MAX = 300, /* searched for a date or a picture */
    QUOTED_CHARS = 200,
    FEWEST_LINKS = 3, /* on a page that shows anything without its scripts */
};

static const char *const field_names[PAGE_FIELDS] = { "item", "link", "title", "date", "picture" };

struct parsed_selectors {
    const char *texts[PAGE_FIELDS]; /* for messages */
    const struct selector *parsed[PAGE_FIELDS];
};

/* What the page's entries for one article say, together. */
struct finding {
    const struct link_target *target;
    struct link_title title;
    unix_time date;
    const char *image;
};

static enum status parse_selectors(struct arena *arena, const struct page_selectors *given,
                                   struct parsed_selectors *out)
{
    *out = (struct parsed_selectors){ 0 };
    if (!given)
        return ST_OK;
    const char *const texts[PAGE_FIELDS] = { given->item, given->link, given->title, given->date, given->picture };
    for (size_t i = 0; i < PAGE_FIELDS; i++) {
        if (!span_trim(span_of(texts[i])).len)
            continue;
        const char *shown = utf8_line(arena, span_of(texts[i]), QUOTED_CHARS);
        out->texts[i] = shown ? shown : "";
        const enum status st = selector_parse(arena, texts[i], &out->parsed[i]);
        if (st != ST_OK)
            return status_wrap(st, "the %s selector \"%s\"", field_names[i], out->texts[i]);
    }
    return ST_OK;
}

enum status page_selectors_check(const struct page_selectors *selectors)
{
    struct arena arena = arena_make(4 * MIB);
    const enum status st = parse_selectors(&arena, selectors, &(struct parsed_selectors){ 0 });
    arena_free(&arena);
    return st;
}

static node_id end_of(const struct web_page *page, node_id node)
{
    const node_id end = page->tree.nodes[node].end;
    return end - node > CARD_NODES_MAX ? node + CARD_NODES_MAX : end;
}

static unix_time date_at(const struct web_page *page, node_id node)
{
    for (node_id id = node; id < end_of(page, node); id++)
        if (page->tree.nodes[id].tag == GUMBO_TAG_TIME)
            return web_page_date_of(page, id);
    return web_page_date_of(page, node);
}

/* A field that has a selector comes from it alone, except the title, which a link always has something for. */
static void add_entry(const struct page_anchors *anchors, const struct parsed_selectors *selectors,
                      const struct page_entry *entry, struct finding *finding)
{
    const struct web_page *page = anchors->page;
    const node_id *nodes = entry->nodes;
    const node_id item = nodes[PAGE_ITEM];
    if (finding->title.grade < TITLE_HEADING) {
        const char *picked =
            nodes[PAGE_TITLE] ? html_tree_text(page->arena, &page->tree, nodes[PAGE_TITLE], ITEM_TITLE_MAX) : NULL;
        const struct link_title title =
            picked ? (struct link_title){ picked, TITLE_HEADING } : page_anchors_title(anchors, nodes[PAGE_LINK], item);
        finding->title = title.grade > finding->title.grade ? title : finding->title;
    }
    if (finding->date == TIME_NONE && nodes[PAGE_DATE])
        finding->date = date_at(page, nodes[PAGE_DATE]);
    else if (finding->date == TIME_NONE && !selectors->parsed[PAGE_DATE])
        finding->date = web_page_date_among(page, item, end_of(page, item), ZONE_UNREAD);
    const node_id picture = selectors->parsed[PAGE_PICTURE] ? nodes[PAGE_PICTURE] : item;
    if (!finding->image && picture && !page->noimageindex)
        finding->image = web_page_picture_among(page, picture, end_of(page, picture), 0);
}

static enum status hand_over(struct arena *arena, const struct page_anchors *anchors,
                             const struct parsed_selectors *selectors, const struct page_entries *found,
                             struct page_links *out)
{
    struct arena *scratch = anchors->page->arena;
    struct finding *findings = arena_alloc_array(scratch, PAGE_LINKS_MAX, sizeof *findings);
    size_t *places = arena_alloc_array(scratch, PAGE_ANCHORS_MAX, sizeof *places); /* by target, from 1 */
    size_t count = 0;
    for (size_t i = 0; findings && places && i < found->count && i < PAGE_ANCHORS_MAX; i++) {
        const struct link_target *target = anchors->targets[found->entries[i].nodes[PAGE_LINK]];
        if (!places[target->number] && count < PAGE_LINKS_MAX) {
            findings[count++] = (struct finding){ .target = target, .date = TIME_NONE };
            places[target->number] = count;
        }
        if (places[target->number])
            add_entry(anchors, selectors, &found->entries[i], &findings[places[target->number] - 1]);
    }
    out->items = count ? arena_alloc_array(arena, count, sizeof *out->items) : NULL;
    for (; out->items && out->count < count; out->count++) {
        const struct finding *finding = &findings[out->count];
        out->items[out->count] = (struct item){
            .link = arena_strdup(arena, finding->target->link),
            .url = arena_strdup(arena, finding->target->url),
            .title = arena_strdup(arena, finding->title.text),
            .image = arena_strdup(arena, finding->image),
            .published_at = finding->date,
            .language = out->language,
        };
    }
    return arena_status(scratch);
}

static bool needs_scripts(const struct web_page *page)
{
    size_t links = 0, scripts = 0;
    for (node_id id = 1; id < page->tree.count; id++) {
        links += page->tree.nodes[id].tag == GUMBO_TAG_A;
        scripts += page->tree.nodes[id].tag == GUMBO_TAG_SCRIPT;
    }
    return scripts && links < FEWEST_LINKS;
}

static const char *problem_of(struct arena *arena, const struct web_page *page,
                              const struct parsed_selectors *selectors, const struct page_entries *found)
{
    const char *hint =
        !found->count && needs_scripts(page) ? "; the page seems to be made by scripts, which are not run" : "";
    for (size_t i = 0; i < PAGE_FIELDS; i++)
        if (found->is_unmatched[i])
            return arena_printf(
                arena, "the %s selector \"%s\" matches nothing%s%s", field_names[i], selectors->texts[i],
                i == PAGE_LINK && selectors->parsed[PAGE_ITEM] ? " with a link in the items" : "", hint);
    if (found->count)
        return NULL;
    for (size_t i = 0; i <= PAGE_TITLE; i++)
        if (selectors->parsed[i])
            return arena_printf(arena, "the %s selector \"%s\" matches nothing with a link%s", field_names[i],
                                selectors->texts[i], hint);
    return arena_printf(arena, "no links to articles were found%s", *hint ? hint : "; give a selector for them");
}

static enum status read_links(struct arena *arena, const struct web_page *page,
                              const struct parsed_selectors *selectors, struct page_links *out)
{
    out->title = arena_strdup(arena, page->title);
    out->site_name = arena_strdup(arena, page->site_name);
    out->language = arena_strdup(arena, page->hints.language);
    out->nofollow = page->nofollow;
    if (page->nofollow) {
        out->problem = "the page asks that its links not be followed (nofollow)";
        return ST_OK;
    }
    struct page_anchors anchors;
    struct page_entries found = { 0 };
    enum status st = page_anchors_find(page, &anchors);
    if (st == ST_OK)
        st = page_entries_select(&anchors, selectors->parsed, &found);
    if (st != ST_OK)
        return st;
    out->problem = problem_of(arena, page, selectors, &found);
    return hand_over(arena, &anchors, selectors, &found, out);
}

enum status page_links(struct arena *arena, const struct page_input *input, const struct page_selectors *selectors,
                       struct page_links *out)
{
    *out = (struct page_links){ 0 };
    struct arena scratch = web_page_arena();
    struct parsed_selectors parsed;
    struct web_page page;
    enum status st = parse_selectors(&scratch, selectors, &parsed);
    if (st == ST_OK)
        st = web_page_open(&scratch, input, &page);
    if (st == ST_OK)
        st = read_links(arena, &page, &parsed, out);
    arena_free(&scratch);
    return st == ST_OK ? arena_status(arena) : st;
}
