#include "app/site/menu.h"

#include <stdlib.h>

#include "app/site/listing.h"
#include "app/store/feeds.h"

struct named_region {
    struct region region;
    const char *name;
};

static void add_item(struct safe_html *items, const struct request *req, const char *path, struct view view,
                     const char *name, bool current)
{
    const char *link = listing_link(req, req->base_path, path, (struct selection){ .view = view });
    safe_html_add(items, TEMPLATE_MENU_ITEM_HTML,
                  SLOTS(slot_url("link", link), slot_text("name", name), slot_flag("current", current)));
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(((const struct named_region *)a)->name, ((const struct named_region *)b)->name);
}

enum status menu_add_regions(struct safe_html *items, const struct request *req, const char *path, struct view current)
{
    struct text_list views;
    enum status st = feeds_views(req->stores, &views);
    if (st != ST_OK)
        return st;
    struct named_region *regions = arena_alloc_array(req->arena, views.count + 2, sizeof *regions);
    if (!regions)
        return arena_status(req->arena);

    size_t count = 0;
    regions[count++].region = REGION_ALL;
    if (!region_is_all(current.region) && !view_names_have(views, (struct view){ .region = current.region }))
        regions[count++].region = current.region;
    for (size_t i = 0; i < views.count; i++)
        if (!strchr(views.items[i], ':') && !text_equal(views.items[i], REGION_ALL.code))
            count += region_parse(span_of(views.items[i]), &regions[count].region) == ST_OK;
    for (size_t i = 0; i < count; i++)
        regions[i].name = region_name(req->arena, regions[i].region);
    st = arena_status(req->arena);
    if (st != ST_OK)
        return st;

    qsort(regions + 1, count - 1, sizeof *regions, compare_names);
    for (size_t i = 0; i < count; i++)
        add_item(items, req, path, (struct view){ regions[i].region, current.category }, regions[i].name,
                 text_equal(regions[i].region.code, current.region.code));
    return ST_OK;
}

enum status menu_add_categories(struct safe_html *items, const struct request *req, const char *path,
                                struct view current)
{
    struct text_list views;
    const enum status st = feeds_views(req->stores, &views);
    if (st != ST_OK)
        return st;
    add_item(items, req, path, (struct view){ .region = current.region }, "All topics", !current.category);
    const struct text_list known[] = { built_in_categories, req->settings->site.extra_categories };
    for (size_t list = 0; list < COUNT_OF(known); list++) {
        for (size_t i = 0; i < known[list].count; i++) {
            const char *category = known[list].items[i];
            const bool chosen = text_equal(category, current.category);
            if (chosen || view_names_have(views, (struct view){ current.region, category }))
                add_item(items, req, path, (struct view){ current.region, category },
                         listing_category_name(req->arena, category), chosen);
        }
    }
    return ST_OK;
}
