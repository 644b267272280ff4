#include "jobs/parse/page_anchors.h"

#include <xxhash.h>

#include "app/core/domain.h"
#include "app/core/key_map.h"
#include "app/core/scan.h"
#include "app/core/url.h"
#include "app/core/utf8.h"
#include "jobs/parse/item.h"
#include "jobs/parse/link.h"

enum {
    HEADLINE_WORDS = 4,
    UNSPACED_WORD_CHARS = 2, /* in Chinese, Japanese and Thai */
    FIRST_UNSPACED_RUNE = 0xE00,
    CARD_REACH = 100, /* nodes */
    SHAPE_BYTES = 64,
};

struct finder {
    const struct web_page *page;
    struct arena scratch; /* for one link */
    struct key_map seen;
    const char *identity, *outlet;
    size_t links, targets;
};

static struct span host_of(const char *url)
{
    const struct span host = url_split(span_of(url)).host;
    return span_skip(host, span_starts(host, "www.") ? strlen("www.") : 0);
}

static const struct link_target *target_of(struct finder *finder, struct span reference)
{
    const struct web_page *page = finder->page;
    struct arena *scratch = &finder->scratch;
    const char *link = span_starts(reference, "#") ? NULL : link_resolve(scratch, page->base, reference);
    const char *url = url_clean(scratch, link_unwrap(scratch, link));
    const char *identity = url_identity(scratch, url);
    if (!identity || text_equal(identity, finder->identity))
        return NULL;
    void **slot = key_map_slot(&finder->seen, FINGERPRINT(span_of(identity)));
    if (*slot)
        return *slot;
    struct link_target *target = *slot = arena_alloc(page->arena, sizeof *target);
    if (target)
        *target = (struct link_target){
            .number = finder->targets++,
            .link = arena_strdup(page->arena, link),
            .url = arena_strdup(page->arena, url),
            .odds = article_url_odds(url),
            .is_same_site = text_equal(domain_of_outlet(scratch, url), finder->outlet),
            .is_same_host = span_equal(host_of(url), host_of(page->url)),
        };
    return target;
}

static uint32_t shape_of(const struct html_node *node, uint32_t parent)
{
    char storage[SHAPE_BYTES];
    struct buf shape = buf_over(storage, sizeof storage);
    buf_add_span(&shape, node->name);
    struct span classes = html_value(node, "class");
    const struct span first = scan_head(span_cut(&classes, " \t\n"), SHAPE_BYTES);
    for (size_t i = 0; i < first.len; i++)
        if (!ascii_is_digit(first.data[i]))
            buf_add_char(&shape, first.data[i]);
    return XXH32(storage, shape.len, parent);
}

enum status page_anchors_find(const struct web_page *page, struct page_anchors *out)
{
    struct arena *arena = page->arena;
    const node_id count = page->tree.count;
    *out = (struct page_anchors){
        .page = page,
        .targets = arena_alloc_array(arena, count, sizeof(const struct link_target *)),
        .around = arena_alloc_array(arena, count, sizeof *out->around),
        .shapes = arena_alloc_array(arena, count, sizeof *out->shapes),
    };
    struct finder finder = {
        .page = page,
        .scratch = arena_make(MIB),
        .identity = url_identity(arena, url_clean(arena, page->url)),
        .outlet = domain_of_outlet(arena, page->url),
    };
    if (!out->targets || !out->around || !out->shapes)
        return arena_status(arena);
    enum status st = key_map_make(arena, PAGE_ANCHORS_MAX, &finder.seen);
    for (node_id id = 1; st == ST_OK && id < count; id++) {
        const struct html_node *node = &page->tree.nodes[id];
        const bool is_link = node->tag == GUMBO_TAG_A || node->tag == GUMBO_TAG_AREA;
        /* A card that a script makes clickable keeps its address here. */
        const struct span reference = html_value(node, is_link ? "href" : "data-href");
        if (reference.len && finder.links++ < PAGE_ANCHORS_MAX) {
            out->targets[id] = target_of(&finder, reference);
            st = arena_status(&finder.scratch);
            arena_reset(&finder.scratch);
        }
        out->around[id] = out->targets[id] ? id : out->around[node->parent];
        out->shapes[id] = html_is_element(node) ? shape_of(node, out->shapes[node->parent]) : 0;
    }
    arena_free(&finder.scratch);
    return st == ST_OK ? arena_status(arena) : st;
}

static bool ends_card(const struct html_node *node)
{
    return node->tag == GUMBO_TAG_ARTICLE || node->tag == GUMBO_TAG_LI || node->tag == GUMBO_TAG_TR;
}

const node_id *page_anchors_cards(const struct page_anchors *anchors, const bool *chosen)
{
    enum { NOBODY = 0, SEVERAL = PAGE_ANCHORS_MAX + 1 };
    const struct html_tree *tree = &anchors->page->tree;
    node_id *cards = arena_alloc_array(anchors->page->arena, tree->count, sizeof *cards);
    uint16_t *owners = arena_alloc_array(anchors->page->arena, tree->count, sizeof *owners);
    if (!cards || !owners)
        return NULL;
    for (node_id id = tree->count - 1; id > 0; id--) {
        if (chosen[id] && anchors->targets[id])
            owners[id] = (uint16_t)(anchors->targets[id]->number + 1);
        uint16_t *above = &owners[tree->nodes[id].parent];
        if (owners[id] != NOBODY)
            *above = *above == NOBODY || *above == owners[id] ? owners[id] : SEVERAL;
    }
    /* Downwards: a node starts a card unless it is part of its parent's. */
    for (node_id id = 1; id < tree->count; id++) {
        const node_id parent = tree->nodes[id].parent;
        const bool is_page = tree->nodes[parent].tag == GUMBO_TAG_BODY || tree->nodes[parent].tag == GUMBO_TAG_MAIN;
        const bool continues = parent && owners[parent] == owners[id] && !is_page && !ends_card(&tree->nodes[id]);
        cards[id] = continues ? cards[parent] : id;
    }
    return cards;
}

bool page_anchors_is_headline(const char *text)
{
    size_t words = text != NULL, unspaced = 0;
    for (struct span rest = span_of(text); rest.len;) {
        int32_t rune = 0;
        const size_t len = utf8_decode(rest, &rune);
        scan_take(&rest, len ? len : 1);
        words += rune == ' ';
        unspaced += (rune >= FIRST_UNSPACED_RUNE && rune < 0x1100) || (rune >= 0x3040 && rune < 0xA000);
    }
    return words + unspaced / UNSPACED_WORD_CHARS >= HEADLINE_WORDS;
}

static bool is_named_title(const struct html_node *node)
{
    static const char *const words[] = { "title", "headline", "heading", "hed", "titel", "titre", "titulo" };
    return html_is_element(node) && NODE_IS_NAMED(node, words);
}

/* The longest, as a kicker may be a heading too. One that belongs to a link to another page is passed over. */
static const char *heading_in(const struct page_anchors *anchors, node_id scope, const struct link_target *target)
{
    enum { MOST_TRIES = 3 };
    const struct web_page *page = anchors->page;
    const struct html_node *nodes = page->tree.nodes;
    const char *best = NULL;
    for (int by_name = 0; by_name < 2 && !best; by_name++) {
        size_t tries = 0;
        for (node_id id = scope; id < nodes[scope].end && id - scope < CARD_REACH && tries < MOST_TRIES; id++) {
            if (!(by_name ? id > scope && is_named_title(&nodes[id]) : html_is_heading(&nodes[id])))
                continue;
            const node_id link = anchors->around[nodes[id].end - 1];
            const char *text = link && anchors->targets[link] != target
                                   ? NULL
                                   : html_tree_text(page->arena, &page->tree, id, ITEM_TITLE_MAX);
            best = span_of(text).len > span_of(best).len ? text : best;
            tries++;
        }
    }
    return best;
}

/* What stands for the text of a link that is only a picture. */
static const char *label_of(const struct web_page *page, node_id link)
{
    const struct html_node *node = &page->tree.nodes[link];
    struct span label = html_value(node, "aria-label");
    label = label.len ? label : html_value(node, "title");
    for (node_id id = link + 1; !label.len && id < node->end && id - link < CARD_REACH; id++)
        label = html_value(&page->tree.nodes[id], "alt");
    return utf8_line(page->arena, label, ITEM_TITLE_MAX);
}

static bool is_invitation(const char *text)
{
    static const char *const starts[] = { "read more",  "read the ",   "read full",    "continue reading",
                                          "see all",    "see more",    "view all",     "more from",
                                          "click here", "weiterlesen", "lire la suite" };
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (span_starts_fold(span_of(text), starts[i]))
            return true;
    return false;
}

struct link_title page_anchors_title(const struct page_anchors *anchors, node_id link, node_id card)
{
    const struct web_page *page = anchors->page;
    const char *heading = heading_in(anchors, link, anchors->targets[link]);
    const char *own = html_tree_text(page->arena, &page->tree, link, ITEM_TITLE_MAX);
    own = is_invitation(own) ? NULL : own;
    if (heading || (own && (page->zones[link] & ZONE_HEADING)))
        return (struct link_title){ heading ? heading : own, TITLE_HEADING };
    if (page_anchors_is_headline(own))
        return (struct link_title){ own, TITLE_SENTENCE };
    const char *nearby = card == link ? NULL : heading_in(anchors, card, anchors->targets[link]);
    if (nearby && (!own || page_anchors_is_headline(nearby)))
        return (struct link_title){ nearby, TITLE_NEARBY };
    const char *label = own ? own : label_of(page, link);
    return (struct link_title){ label, label ? TITLE_LABEL : TITLE_NONE };
}
