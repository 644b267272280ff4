#include "app/site/page_list.h"

#include "app/site/choices.h"

enum status page_list_load(const struct page *page, listing_loader *load, const void *context, struct safe_html *cards,
                           const char **next_cursor)
{
    struct listing listing = { .selection = page->selection };
    int64_t shown = 0;
    for (int refills = 0; refills <= MOST_REFILLS; refills++) {
        const enum status st = load(page->req, context, &listing);
        if (st != ST_OK)
            return st;
        for (size_t i = 0; i < listing.articles.count; i++) {
            if (!choices_hide(page->profile, &listing.articles.items[i])) {
                card_add(cards, page, &(struct card){ .article = &listing.articles.items[i] });
                shown++;
            }
        }
        if (!page->profile || !listing.next_cursor || 2 * shown >= listing_limit(&page->selection))
            break;
        listing.selection.cursor = listing.next_cursor;
        listing.selection.page = 0;
    }
    *next_cursor = listing.next_cursor;
    return ST_OK;
}

void page_list_add(struct page *page, const struct page_list *list)
{
    const char *empty = list->first ? "empty_end" : list->empty;
    /* clang-format off */
    safe_html_add(&page->content, TEMPLATE_LIST_HTML, SLOTS(
        slot_text("heading", list->heading),
        slot_text("subheading", list->subheading),
        slot_html("tools", list->tools),
        slot_url("feed", page->feed ? arena_printf(page->req->arena, "%s%s", page->req->base_path, page->feed) : NULL),
        slot_html("preface", list->preface),
        slot_html("cards", &list->cards),
        slot_url("next", list->next),
        slot_url("first", list->first),
        slot_flag("is_live", list->is_live && !list->first),
        slot_flag("is_empty", !list->cards.bytes.len && !list->next),
        slot_text("empty", page_text(page, empty)),
        slot_text("advice", page_text(page, arena_printf(page->req->arena, "%s_advice", empty))),
        slot_html("remedy", list->remedy)));
    /* clang-format on */
}

static bool has_mutes(const struct profile *profile)
{
    return profile && (profile->languages.count || profile->muted[CHOICE_TOPIC].count ||
                       profile->muted[CHOICE_PUBLISHER].count || profile->muted[CHOICE_WORD].count);
}

void page_list_add_view(struct page *page, const char *name_key, const struct safe_html *cards, const char *next)
{
    const struct request *req = page->req;
    const struct view view = page->selection.view;
    const struct selection whole_view = { .view = view };
    const bool regional = !region_is_all(view.region);
    const bool is_front = text_equal(page->path, "/");
    page->title = wording_view(req->arena, page->words, view, is_front ? NULL : page_text(page, name_key));
    page->link = listing_link(req, "", page->path, page->selection);
    page->feed = listing_link(req, "", "/feed.rss", whole_view);
    page->is_unlisted = page->selection.cursor != NULL;
    safe_html_add(&page->head, TEMPLATE_VIEW_HEAD_HTML,
                  SLOTS(slot_url("atom", page_view_link(page, "/feed.atom", view)),
                        slot_url("json", page_view_link(page, "/feed.json", view))));

    struct safe_html tools = page_part(page);
    struct safe_html tabs = page_part(page);
    struct safe_html remedy = page_part(page);
    if (view.category) {
        card_add_choices(&tools, page, CHOICE_TOPIC, view.category, NULL);
        safe_html_add(&tabs, TEMPLATE_VIEW_TABS_HTML,
                      SLOTS(slot_url("top", page_view_link(page, "/", view)),
                            slot_url("latest", page_view_link(page, "/latest", view)), slot_flag("is_top", is_front)));
    }
    /* clang-format off */
    safe_html_add(&remedy, TEMPLATE_VIEW_REMEDY_HTML, SLOTS(
        slot_url("every_topic", view.category ? page_view_link(page, page->path, (struct view){ .region = view.region }) : NULL),
        slot_url("every_region", regional ? page_view_link(page, page->path, (struct view){ REGION_ALL, view.category }) : NULL),
        slot_url("settings", has_mutes(page->profile) ? page_link(page, "/my/settings") : NULL),
        slot_url("console", regional || view.category || has_mutes(page->profile) ? NULL : page_link(page, "/admin"))));
    /* clang-format on */
    const struct page_list list = {
        .heading = view.category ? wording_topic(req->arena, page->words, view.category) : page_text(page, name_key),
        .subheading = regional ? wording_region(req->arena, page->words, view.region) : NULL,
        .tools = &tools,
        .preface = &tabs,
        .cards = *cards,
        .next = next,
        .first = page->selection.cursor || page->selection.page > 1 ? page_view_link(page, page->path, view) : NULL,
        .is_live = true,
        .empty = has_mutes(page->profile)    ? "empty_muted"
                 : regional || view.category ? "empty_view"
                                             : "empty_site",
        .remedy = &remedy,
    };
    page_list_add(page, &list);
}
