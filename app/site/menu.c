#include "app/site/menu.h"

#include <stdlib.h>

#include "app/store/feeds.h"

/* clang-format off */
static const struct {
    const char *path, *key, *icon;
    bool has_view;
} sections[] = {
    { "/", "top_stories", "#top", true }, { "/latest", "latest", "#latest", true }, { "/my/news", "for_you", "#you", true },
    { "/my/following", "following", "#follow", false }, { "/my/saved", "saved", "#save", false },
    { "/alerts", "alerts_menu", "#bell", false },
};
/* clang-format on */

static struct text_list views_of(const struct page *page)
{
    struct text_list views = { 0 };
    return page->path && feeds_views(page->req->stores, &views) == ST_OK ? views : (struct text_list){ 0 };
}

static void add_item(struct safe_html *items, const char *link, const char *name, const char *icon, bool current)
{
    safe_html_add(items, TEMPLATE_MENU_ITEM_HTML,
                  SLOTS(slot_url("link", link), slot_text("name", name), slot_fragment("icon", icon),
                        slot_flag("current", current)));
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(((const struct menu_region *)a)->name, ((const struct menu_region *)b)->name);
}

const struct menu_region *menu_regions(const struct page *page, size_t *count)
{
    struct arena *arena = page->req->arena;
    const struct text_list codes = page->look->regions.count ? page->look->regions : views_of(page);
    const struct region current = page->selection.view.region;
    struct menu_region *regions = arena_alloc_array(arena, codes.count + 2, sizeof *regions);
    size_t found = 0;
    *count = 0;
    if (!regions)
        return NULL;
    regions[found++].region = REGION_ALL;
    for (size_t i = 0; i < codes.count; i++)
        if (!strchr(codes.items[i], ':') && !text_equal(codes.items[i], REGION_ALL.code))
            found += region_parse(span_of(codes.items[i]), &regions[found].region) == ST_OK;
    if (!region_is_all(current) && !text_list_has(codes, current.code))
        regions[found++].region = current;
    for (size_t i = 0; i < found; i++)
        regions[i].name = wording_region(arena, page->words, regions[i].region);
    if (!page->look->regions.count && !arena->failed)
        qsort(regions + 1, found - 1, sizeof *regions, compare_names);
    *count = found;
    return regions;
}

void menu_add_regions(const struct page *page, struct safe_html *out)
{
    if (!page->has_view)
        return;
    const struct view current = page->selection.view;
    struct safe_html items = page_part(page);
    size_t count = 0;
    const struct menu_region *regions = menu_regions(page, &count);
    for (size_t i = 0; i < count; i++)
        add_item(&items, page_view_link(page, page->path, (struct view){ regions[i].region, current.category }),
                 regions[i].name, NULL, text_equal(regions[i].region.code, current.region.code));
    const char *name = wording_region(page->req->arena, page->words, current.region);
    /* clang-format off */
    safe_html_add(out, TEMPLATE_MENU_REGIONS_HTML, SLOTS(
        slot_text("current", name),
        slot_html("items", &items),
        slot_url("choose", page->req->settings->web.infer_region ? page_link(page, "/region?region=%s", current.region.code) : NULL),
        slot_text("always", catalogue_fill(page->req->arena, page->words, "always_region", name))));
    /* clang-format on */
}

struct text_list menu_topics(const struct page *page, struct region region)
{
    const struct text_list views = views_of(page);
    const struct text_list known[] = { built_in_categories, page->req->settings->site.extra_categories };
    const char **topics = arena_alloc_array(page->req->arena, known[0].count + known[1].count, sizeof *topics);
    size_t count = 0;
    for (size_t list = 0; topics && list < COUNT_OF(known); list++)
        for (size_t i = 0; i < known[list].count; i++)
            if (text_equal(known[list].items[i], page->selection.view.category) ||
                view_names_have(views, (struct view){ region, known[list].items[i] }))
                topics[count++] = known[list].items[i];
    return (struct text_list){ topics, count };
}

void menu_add_navigation(const struct page *page, struct safe_html *out)
{
    const struct view view = page->selection.view;
    const bool is_topic = page->has_view && view.category;
    struct safe_html section_items = page_part(page);
    for (size_t i = 0; i < COUNT_OF(sections); i++) {
        const char *link = sections[i].has_view
                               ? page_view_link(page, sections[i].path, (struct view){ .region = view.region })
                               : page_link(page, "%s", sections[i].path);
        add_item(&section_items, link, page_text(page, sections[i].key), sections[i].icon,
                 text_equal(page->path, sections[i].path) && !is_topic);
    }
    struct safe_html topic_items = page_part(page);
    const struct text_list topics = menu_topics(page, view.region);
    for (size_t i = 0; i < topics.count; i++) {
        const bool current = is_topic && text_equal(topics.items[i], view.category);
        if (current || !page->profile || !text_list_has(page->profile->muted[CHOICE_TOPIC], topics.items[i]))
            add_item(&topic_items,
                     page_view_link(page, text_equal(page->path, "/latest") ? "/latest" : "/",
                                    (struct view){ view.region, topics.items[i] }),
                     wording_topic(page->req->arena, page->words, topics.items[i]), NULL, current);
    }
    safe_html_add(out, TEMPLATE_MENU_HTML,
                  SLOTS(slot_html("sections", &section_items), slot_html("topics", &topic_items)));
}

void menu_add_languages(const struct page *page, struct safe_html *out)
{
    for (size_t i = 0; i < catalogue_languages.count; i++) {
        const char *language = catalogue_languages.items[i];
        /* clang-format off */
        safe_html_add(out, TEMPLATE_MENU_LANGUAGE_HTML, SLOTS(
            slot_url("action", page_link(page, "/language?language=%s", language)),
            slot_text("language", language),
            slot_text("name", page_text(page, arena_printf(page->req->arena, "language_%s", language))),
            slot_flag("current", text_equal(language, page->words->language))));
        /* clang-format on */
    }
}
