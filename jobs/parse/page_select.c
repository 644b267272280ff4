/* An inspector's selector points at one element, where the operator means all that are like it. So when a selector
 * finds only one article, or a field in only one item, its pinned steps are freed, one at a time, while that helps. */
#include "jobs/parse/page_entry.h"

enum {
    LINK_REACH = 200, /* nodes searched for an item's link */
    HEADLINE_BYTES = 20,
    MOST_FREED = 4,
    SHAPE_SLOTS = 4093,
};

struct selection {
    const struct page_anchors *anchors;
    const struct html_tree *tree;
    struct arena *arena;
    node_id *links;     /* for each node, what link_of() gave plus 1, or 0 before it is asked */
    bool *scope;        /* which nodes are items, once they are known */
    node_id *item_of;   /* and for each node, the innermost item that it is or is inside */
    bool *seen, *trial; /* room for the work of one function: a flag for each target or node */
    node_id example;    /* the first link that a selector led to */
    enum status status;
};

/* How good a set of matches is. `articles` counts first. */
struct yield {
    size_t articles, all;
};

static bool *new_set(struct selection *selection)
{
    return arena_alloc_array(selection->arena, selection->tree->count + PAGE_ANCHORS_MAX, sizeof(bool));
}

static void match(struct selection *selection, const struct selector *selector, uint32_t freed, bool *out)
{
    if (selection->status == ST_OK)
        selection->status =
            selector_match(selector, selection->tree, (struct selector_options){ selection->scope, freed }, out);
}

static size_t words_in(const struct html_tree *tree, node_id link)
{
    size_t bytes = 0;
    for (node_id id = link; id < tree->nodes[link].end && id - link < LINK_REACH; id++)
        bytes += html_is_element(&tree->nodes[id]) ? 0 : span_trim(tree->nodes[id].source).len;
    return bytes;
}

/* An item has links to its section, its author and its comments too. */
static size_t rank_of(const struct page_anchors *anchors, node_id link)
{
    enum { LONG_TEXT = 100 };
    const struct html_tree *tree = &anchors->page->tree;
    const bool is_heading =
        ((anchors->page->zones[link] | anchors->page->zones[tree->nodes[link].end - 1]) & ZONE_HEADING) != 0;
    const enum article_odds odds = anchors->targets[link]->odds;
    const size_t words = words_in(tree, link);
    const size_t class = 4 * (size_t)(odds != ARTICLE_NEVER) + 2 * (size_t)is_heading + (odds == ARTICLE_LIKELY);
    return 1 + class * LONG_TEXT + (words < LONG_TEXT ? words : LONG_TEXT - 1);
}

/* The link that a node is, is inside, or holds; or 0. */
static node_id link_of(struct selection *selection, node_id node)
{
    const struct page_anchors *anchors = selection->anchors;
    if (!selection->links[node]) {
        node_id best = anchors->around[node];
        size_t best_rank = best ? SIZE_MAX : 0;
        for (node_id id = node; id < selection->tree->nodes[node].end && id - node < LINK_REACH; id++) {
            const size_t rank = anchors->targets[id] && best_rank < SIZE_MAX ? rank_of(anchors, id) : 0;
            best = rank > best_rank ? id : best;
            best_rank = rank > best_rank ? rank : best_rank;
        }
        selection->links[node] = best + 1;
    }
    return selection->links[node] - 1;
}

/* Whether a link shows by itself that it is an article's, as one to a section or an author does not. */
static bool is_telling(const struct selection *selection, node_id link)
{
    const struct link_target *target = selection->anchors->targets[link];
    return target && (target->odds == ARTICLE_LIKELY || words_in(selection->tree, link) >= HEADLINE_BYTES);
}

/* The different pages that the matches lead to. */
static struct yield count_pages(struct selection *selection, const bool *set)
{
    struct yield yield = { 0 };
    memset(selection->seen, 0, PAGE_ANCHORS_MAX);
    for (node_id id = 1; id < selection->tree->count; id++) {
        const node_id link = set[id] ? link_of(selection, id) : 0;
        const struct link_target *target = selection->anchors->targets[link];
        if (!target || selection->seen[target->number])
            continue;
        selection->seen[target->number] = true;
        yield.all++;
        selection->example = selection->example ? selection->example : link;
        yield.articles += target->odds != ARTICLE_NEVER &&
                          (is_telling(selection, link) || !is_telling(selection, selection->example)) &&
                          !(selection->anchors->page->zones[link] & (ZONE_MENU | ZONE_ADVERT));
    }
    return yield;
}

/* The different items that the matches are in. */
static struct yield count_items(struct selection *selection, const bool *set)
{
    size_t items = 0;
    memset(selection->seen, 0, selection->tree->count);
    for (node_id id = 1; id < selection->tree->count; id++) {
        const node_id item = set[id] ? selection->item_of[id] : 0;
        items += item && !selection->seen[item];
        selection->seen[item] = true;
    }
    return (struct yield){ items, items };
}

/* Whether most of what `wider` adds was made by the same template as `set`: more rows of a grid, not a sidebar. */
static bool is_more_of_same(const struct selection *selection, const bool *set, const bool *wider)
{
    bool known[SHAPE_SLOTS] = { false };
    const uint32_t *shapes = selection->anchors->shapes;
    for (node_id id = 1; id < selection->tree->count; id++)
        known[shapes[id] % SHAPE_SLOTS] |= set[id];
    size_t alike = 0, unlike = 0;
    for (node_id id = 1; id < selection->tree->count; id++)
        *(known[shapes[id] % SHAPE_SLOTS] ? &alike : &unlike) += wider[id] && !set[id];
    return alike > unlike;
}

typedef struct yield yield_counter(struct selection *selection, const bool *set);

/* The innermost pin whose freeing finds more than `set` has, or 0. Links that seem no articles count only when the
 * operator's own is such a one: a selector that has stopped matching must not settle on a menu. */
static uint32_t next_pin(struct selection *selection, const struct selector *selector, uint32_t freed, const bool *set,
                         yield_counter *count)
{
    const struct yield before = count(selection, set);
    for (size_t i = 0; i < selector_pins(selector); i++) {
        const uint32_t pin = UINT32_C(1) << i;
        if (freed & pin)
            continue;
        match(selection, selector, freed | pin, selection->trial);
        const struct yield after = count(selection, selection->trial);
        const bool has_more =
            after.articles > before.articles || (!before.articles && before.all && after.all > before.all);
        if (has_more && (before.all <= 1 || count == count_items || is_more_of_same(selection, set, selection->trial)))
            return pin;
    }
    return 0;
}

/* Adds to `set`, the selector's own matches. */
static void widen(struct selection *selection, const struct selector *selector, bool *set, yield_counter *count)
{
    if (count(selection, set).all > 1)
        return;
    uint32_t freed = 0;
    for (size_t round = 0; round < MOST_FREED; round++) {
        const uint32_t pin = next_pin(selection, selector, freed, set, count);
        if (!pin)
            break;
        freed |= pin;
        match(selection, selector, freed, set);
    }
}

static node_id first_in(const struct selection *selection, const bool *set, size_t *count)
{
    node_id first = 0;
    *count = 0;
    for (node_id id = selection->tree->count - 1; id > 0; id--) {
        first = set[id] ? id : first;
        *count += set[id];
    }
    return first;
}

static void set_items(struct selection *selection, bool *items)
{
    selection->scope = items;
    for (node_id id = 1; id < selection->tree->count; id++)
        selection->item_of[id] = items[id] ? id : selection->item_of[selection->tree->nodes[id].parent];
}

/* Gives each entry the selector's first match in its item. Returns whether any has one. */
static bool pick_field(struct selection *selection, const struct selector *selector, enum page_field field,
                       struct page_entries *out)
{
    bool *set = new_set(selection);
    node_id *picks = arena_alloc_array(selection->arena, selection->tree->count, sizeof *picks);
    if (!set || !picks)
        return false;
    match(selection, selector, 0, set);
    widen(selection, selector, set, count_items);
    /* What is inside an item comes before the item itself, and a link must lead somewhere. */
    for (node_id id = 1; id < selection->tree->count; id++) {
        const node_id item = selection->item_of[id];
        if (set[id] && (!picks[item] || picks[item] == item) && (field != PAGE_LINK || link_of(selection, id)))
            picks[item] = id;
    }
    bool found = false;
    for (size_t i = 0; i < out->count; i++) {
        const node_id pick = picks[out->entries[i].nodes[PAGE_ITEM]];
        out->entries[i].nodes[field] = pick;
        found = found || pick;
    }
    return found;
}

static void entries_of_matches(struct selection *selection, const bool *set, struct page_entries *out)
{
    bool *chosen = new_set(selection);
    for (node_id id = 1; chosen && id < selection->tree->count; id++)
        chosen[set[id] ? link_of(selection, id) : 0] = true;
    if (chosen && selection->status == ST_OK)
        selection->status = page_entries_of_links(selection->anchors, chosen, out);
}

/* The one match of an item selector may be the whole list. */
static bool read_as_list(struct selection *selection, node_id list, const struct selector *link,
                         struct page_entries *out)
{
    bool *set = link ? new_set(selection) : NULL;
    if (set) {
        match(selection, link, 0, set);
        widen(selection, link, set, count_pages);
        for (node_id id = 1; id < selection->tree->count; id++)
            set[id] = set[id] && id > list && id < selection->tree->nodes[list].end;
        entries_of_matches(selection, set, out);
    } else if (selection->status == ST_OK) {
        selection->status = page_entries_guess(selection->anchors, list, out);
    }
    for (size_t i = 1; i < out->count; i++)
        if (out->entries[i].nodes[PAGE_ITEM] != out->entries[0].nodes[PAGE_ITEM])
            return true;
    return false;
}

/* Returns whether the entries have their links. */
static bool find_items(struct selection *selection, const struct selector *const selectors[PAGE_FIELDS], bool *set,
                       struct page_entries *out)
{
    enum page_field lead = PAGE_ITEM;
    while (lead <= PAGE_TITLE && !selectors[lead])
        lead++;
    if (lead > PAGE_TITLE) {
        selection->status = page_entries_guess(selection->anchors, 0, out);
        return true;
    }
    size_t count = 0;
    match(selection, selectors[lead], 0, set);
    const node_id first = first_in(selection, set, &count);
    const GumboTag tag = selection->tree->nodes[first].tag;
    const bool may_be_list = lead == PAGE_ITEM && count == 1 && tag != GUMBO_TAG_ARTICLE && tag != GUMBO_TAG_LI;
    widen(selection, selectors[lead], set, count_pages);
    first_in(selection, set, &count);
    out->is_unmatched[lead] = !count;
    if (lead != PAGE_ITEM) {
        entries_of_matches(selection, set, out);
        return true;
    }
    if (may_be_list && count == 1 && read_as_list(selection, first, selectors[PAGE_LINK], out))
        return true;
    out->count = 0;
    out->entries = arena_alloc_array(selection->arena, count + 1, sizeof *out->entries);
    for (node_id id = 1; out->entries && id < selection->tree->count; id++)
        if (set[id])
            out->entries[out->count++].nodes[PAGE_ITEM] = id;
    return false;
}

static void give_links(struct selection *selection, bool has_selector, struct page_entries *out)
{
    size_t kept = 0;
    for (size_t i = 0; i < out->count; i++) {
        struct page_entry entry = out->entries[i];
        const node_id picked = entry.nodes[has_selector ? PAGE_LINK : PAGE_TITLE];
        node_id link = picked ? link_of(selection, picked) : 0;
        entry.nodes[PAGE_LINK] = link || has_selector ? link : link_of(selection, entry.nodes[PAGE_ITEM]);
        if (entry.nodes[PAGE_LINK])
            out->entries[kept++] = entry;
    }
    out->count = kept;
}

enum status page_entries_select(const struct page_anchors *anchors, const struct selector *const selectors[PAGE_FIELDS],
                                struct page_entries *out)
{
    const struct web_page *page = anchors->page;
    struct selection selection = { .anchors = anchors, .tree = &page->tree, .arena = page->arena };
    selection.links = arena_alloc_array(page->arena, page->tree.count, sizeof *selection.links);
    selection.item_of = arena_alloc_array(page->arena, page->tree.count, sizeof *selection.item_of);
    selection.seen = new_set(&selection);
    selection.trial = new_set(&selection);
    bool *matches = new_set(&selection);
    bool *items = new_set(&selection);
    if (!selection.links || !selection.item_of || !selection.seen || !selection.trial || !matches || !items)
        return arena_status(page->arena);

    const bool has_links = find_items(&selection, selectors, matches, out);
    for (size_t i = 0; i < out->count; i++)
        items[out->entries[i].nodes[PAGE_ITEM]] = true;
    set_items(&selection, items);
    for (enum page_field field = has_links ? PAGE_TITLE : PAGE_LINK; out->count && field < PAGE_FIELDS; field++)
        if (selectors[field])
            out->is_unmatched[field] = !pick_field(&selection, selectors[field], field, out);
    if (!has_links)
        give_links(&selection, selectors[PAGE_LINK] != NULL, out);
    return selection.status == ST_OK ? arena_status(page->arena) : selection.status;
}
