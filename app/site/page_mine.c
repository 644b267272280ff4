/* /my/news and /my/saved. */
#include "app/site/menu.h"
#include "app/site/mix.h"
#include "app/site/page_list.h"
#include "app/site/site.h"

/* For a reader who has yet to follow any. */
static void add_invitation(const struct page *page, struct safe_html *preface)
{
    struct safe_html chips = page_part(page);
    const struct text_list topics = menu_topics(page, page->selection.view.region);
    for (size_t i = 0; i < topics.count; i++)
        if (!text_equal(topics.items[i], CATEGORY_GENERAL))
            safe_html_add(&chips, TEMPLATE_TOPIC_CHIP_HTML,
                          SLOTS(slot_url("follow", card_choice_link(page, "follow", CHOICE_TOPIC, topics.items[i])),
                                slot_text("name", wording_topic(page->req->arena, page->words, topics.items[i]))));
    safe_html_add(preface, TEMPLATE_INVITATION_HTML,
                  SLOTS(slot_html("chips", &chips), slot_url("start", page_link(page, "/profile")),
                        slot_url("privacy", page_link(page, "/privacy"))));
}

static enum status add_mix(struct page *page, const void *context)
{
    struct request *req = page->req;
    struct mix mix = { .profile = page->profile, .listing.selection = page->selection };
    const bool is_busy = *(const bool *)context;
    const enum status st = mix_load(req, &mix, !is_busy);
    if (st != ST_OK)
        return st;
    struct safe_html manage = page_part(page);
    struct safe_html preface = page_part(page);
    const struct view view = page->selection.view;
    struct page_list list = {
        .heading = page_text(page, "for_you"),
        .subheading = region_is_all(view.region) ? NULL : wording_region(req->arena, page->words, view.region),
        .tools = &manage,
        .preface = &preface,
        .cards = page_part(page),
        .next = listing_next_link(req, req->base_path, page->path, &mix.listing),
        .first = page->selection.cursor ? page_view_link(page, page->path, view) : NULL,
        .empty = "empty_view",
    };
    for (size_t i = 0; i < mix.listing.articles.count; i++)
        card_add(&list.cards, page,
                 &(struct card){ &mix.listing.articles.items[i],
                                 .note = page->profile ? mix_explain(req->arena, page->words, &mix.reasons[i]) : NULL,
                                 .is_covered = page->profile && text_equal(mix.reasons[i].kind, "breaking") });
    if (page->profile)
        safe_html_add(&manage, TEMPLATE_MANAGE_HTML, SLOTS(slot_url("settings", page_link(page, "/my/settings"))));
    if (is_busy || page->profile_is_out)
        safe_html_add(&preface, TEMPLATE_BANNER_HTML, SLOTS(slot_text("text", page_text(page, "for_you_fallback"))));
    else if (!page->profile)
        add_invitation(page, &preface);
    page->title = list.heading;
    page->link = listing_link(req, "", page->path, (struct selection){ .view = view });
    page->is_unlisted = true;
    page_list_add(page, &list);
    return ST_OK;
}

enum status page_for_you(struct request *req)
{
    struct page page;
    const enum status st = page_open_view(req, "/my/news", &page);
    const bool is_busy = st == ST_OK && page.profile && mix_is_too_busy(req);
    return st == ST_OK ? page_serve(&page, NULL, add_mix, &is_busy) : st;
}

/* What a reader has saved is theirs to see, muted or not. */
static enum status add_saved(struct page *page, const void *context)
{
    struct request *req = page->req;
    struct article_page saved = { 0 };
    (void)context;
    const enum status st =
        page->profile ? article_list(req->stores->primary, req->arena, page->profile->saved, &saved) : ST_OK;
    struct page_list list = { page_text(page, "saved"), .cards = page_part(page), .empty = "empty_saved" };
    for (size_t i = 0; i < saved.count; i++)
        card_add(&list.cards, page, &(struct card){ .article = &saved.items[i] });
    page->title = list.heading;
    page->is_unlisted = true;
    page_list_add(page, &list);
    return st;
}

enum status page_saved(struct request *req)
{
    struct page page;
    const enum status st = page_open(req, "/my/saved", &page);
    return st == ST_OK ? page_serve(&page, NULL, add_saved, NULL) : st;
}
