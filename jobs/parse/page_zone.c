#include "jobs/parse/page_zone.h"

#include "app/core/scan.h"

enum { NAMES_REACH = 300, CARD_LINKS_MAX = 3 };

/* clang-format off */
static const char *const menu_roles[] = {
    "navigation", "banner", "contentinfo", "menu", "menubar", "search", "dialog",
};
static const char *const menu_words[] = {
    "nav", "navbar", "navigation", "mainnav", "subnav", "topnav", "menu", "submenu", "megamenu", "footer", "breadcrumb",
    "breadcrumbs", "pagination", "pager", "cookie", "cookies", "consent", "tagcloud",
};
static const char *const advert_words[] = {
    "ad", "ads", "advert", "adverts", "advertisement", "advertising", "advertorial", "sponsor", "sponsored", "outbrain",
    "taboola", "anzeige", "werbung", "publicidad", "publicite",
};
static const char *const aside_words[] = {
    "sidebar", "related", "comments", "comment", "share", "sharing", "social", "newsletter", "caption", "recommended",
    "popular", "trending",
};
/* A class that starts so tells what the element has or is about, not what it is. */
static const char *const remarks[] = { "has", "no", "with", "without", "is", "tag", "category", "hide", "show" };
/* clang-format on */

static struct span take_word(struct span *name)
{
    while (name->len && !ascii_is_letter(name->data[0]))
        scan_take(name, 1);
    size_t len = name->len ? 1 : 0;
    while (ascii_is_letter(scan_at(*name, len)) && !(name->data[len] <= 'Z' && name->data[len - 1] >= 'a'))
        len++;
    /* "ad" in a generated name such as "css-1ad9x" is chance. */
    const bool is_chance = len <= 3 && ascii_is_digit(scan_at(*name, len));
    const struct span word = scan_take(name, len);
    return is_chance ? span_of(NULL) : word;
}

static bool names_have(const char *attribute, const char *const *words, size_t count)
{
    for (struct span names = { attribute, attribute ? strnlen(attribute, NAMES_REACH) : 0 }; names.len;) {
        for (struct span name = span_cut(&names, " \t\n"); name.len;) {
            const struct span word = take_word(&name);
            if (SPAN_IN(word, remarks))
                break;
            if (span_in_fold(word, words, count))
                return true;
        }
    }
    return false;
}

bool page_zone_is_named(const struct html_node *node, const char *const *words, size_t count)
{
    return names_have(html_attribute(node, "class"), words, count) ||
           names_have(html_attribute(node, "id"), words, count);
}

static unsigned zones_by_tag(const struct html_node *node, unsigned around)
{
    switch (node->tag) {
    case GUMBO_TAG_NAV:
        return ZONE_MENU;
    case GUMBO_TAG_FOOTER:
        return around & ZONE_SECTION ? ZONE_ASIDE : ZONE_MENU;
    case GUMBO_TAG_ASIDE:
    case GUMBO_TAG_FIGCAPTION:
        return ZONE_ASIDE;
    case GUMBO_TAG_A:
        return html_attribute(node, "href") ? ZONE_LINK : 0;
    case GUMBO_TAG_ARTICLE:
        return ZONE_ARTICLE | ZONE_SECTION;
    case GUMBO_TAG_MAIN:
    case GUMBO_TAG_SECTION:
        return ZONE_SECTION;
    default:
        return html_is_heading(node) ? ZONE_HEADING : html_is_unread(node) ? ZONE_UNREAD : 0;
    }
}

static unsigned zones_by_name(const struct html_node *node, unsigned around)
{
    if (SPAN_IN(html_value(node, "role"), menu_roles))
        return ZONE_MENU;
    if (NODE_IS_NAMED(node, advert_words))
        return ZONE_ADVERT;
    if (node->tag == GUMBO_TAG_ARTICLE)
        return 0;
    if (NODE_IS_NAMED(node, menu_words))
        return around & ZONE_ARTICLE ? ZONE_ASIDE : ZONE_MENU;
    return NODE_IS_NAMED(node, aside_words) ? ZONE_ASIDE : 0;
}

static node_id first_of(const struct html_tree *tree, GumboTag tag)
{
    for (node_id id = 1; id < tree->count; id++)
        if (tree->nodes[id].tag == tag)
            return id;
    return 0;
}

/* Only the first <header> can be the site's, and not if it heads an article or a card, as many a <div>'s does. */
static node_id site_header(const struct html_tree *tree)
{
    const node_id header = first_of(tree, GUMBO_TAG_HEADER);
    size_t links = 0;
    bool has_heading = false;
    for (node_id id = header; header && id < tree->nodes[header].end; id++) {
        links += tree->nodes[id].tag == GUMBO_TAG_A;
        has_heading |= html_is_heading(&tree->nodes[id]) && (tree->nodes[id].tag != GUMBO_TAG_H1 || !links);
    }
    return has_heading && links <= CARD_LINKS_MAX ? 0 : header;
}

const uint8_t *page_zones(struct arena *arena, const struct html_tree *tree)
{
    uint8_t *zones = arena_alloc(arena, tree->count);
    const node_id body = first_of(tree, GUMBO_TAG_BODY);
    const node_id main_part = first_of(tree, GUMBO_TAG_MAIN);
    const node_id header = site_header(tree);
    for (node_id id = 1; zones && id < tree->count; id++) {
        const struct html_node *node = &tree->nodes[id];
        const unsigned around = zones[node->parent];
        unsigned own = html_is_element(node) ? zones_by_tag(node, around) : 0;
        if (id == header && !(around & ZONE_SECTION))
            own |= ZONE_MENU;
        /* A wrapper of the whole page may be called "page-nav-open" or "ad-layout". */
        const bool is_wrapper =
            id <= body || (id <= main_part && main_part < node->end) || 3 * (node->end - id) > 2 * (tree->count - body);
        if (html_is_element(node) && !is_wrapper && !(around & (ZONE_UNREAD | ZONE_MENU | ZONE_ADVERT)))
            own |= zones_by_name(node, around);
        zones[id] = (uint8_t)(around | own);
    }
    return zones;
}
