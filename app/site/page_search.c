/* The pages that the search index answers: /results, /publisher/{id} and /my/following. */
#include <inttypes.h>

#include "app/site/menu.h"
#include "app/site/page_list.h"
#include "app/site/search_form.h"
#include "app/site/site.h"

static void add_option(struct safe_html *options, const char *value, const char *name, const char *chosen)
{
    safe_html_add(
        options, TEMPLATE_OPTION_HTML,
        SLOTS(slot_text("value", value), slot_text("name", name), slot_flag("chosen", text_equal(value, chosen))));
}

static const char *day_of(struct arena *arena, unix_time time)
{
    struct span text = span_of(clock_iso(arena, time));
    return span_dup(arena, span_cut(&text, "T"));
}

static void add_filters(const struct page *page, const struct search_request *search, struct safe_html *form)
{
    struct arena *arena = page->req->arena;
    const struct view view = page->selection.view;
    struct safe_html region_options = page_part(page);
    struct safe_html topic_options = page_part(page);
    size_t count = 0;
    const struct menu_region *regions = menu_regions(page, &count);
    for (size_t i = 0; i < count; i++)
        add_option(&region_options, regions[i].region.code, regions[i].name, view.region.code);
    const struct text_list topics = menu_topics(page, REGION_ALL);
    for (size_t i = 0; i < topics.count; i++)
        add_option(&topic_options, topics.items[i], wording_topic(arena, page->words, topics.items[i]), view.category);
    const bool is_narrowed = view.category || !region_is_all(view.region) || !search->by_relevance ||
                             search->from != TIME_NONE || search->before != TIME_NONE;
    /* clang-format off */
    safe_html_add(form, TEMPLATE_SEARCH_FILTERS_HTML, SLOTS(
        slot_url("action", page_link(page, "/results")),
        slot_flag("is_narrowed", is_narrowed),
        slot_text("typed", search->terms.typed),
        slot_text("publisher", search->terms.publisher),
        slot_flag("by_time", !search->by_relevance),
        slot_html("regions", &region_options),
        slot_html("topics", &topic_options),
        slot_text("from", day_of(arena, search->from)),
        slot_text("to", search->before == TIME_NONE ? NULL : day_of(arena, search->before - 1))));
    /* clang-format on */
}

static enum status add_results(struct page *page, const void *context)
{
    const struct request *req = page->req;
    const struct search_request *search = context;
    const char *typed = search->terms.typed;
    const struct selection first = { .view = page->selection.view };
    struct selection next = { first.view, page->selection.limit, 0, NULL };
    struct safe_html tools = page_part(page);
    struct safe_html filters = page_part(page);
    struct page_list list = {
        .heading = typed ? typed : page_text(page, "search"),
        .tools = &tools,
        .preface = &filters,
        .cards = page_part(page),
        .first = page->selection.cursor ? search_form_link(req, req->base_path, "/results", search, first) : NULL,
        .empty = typed ? "empty_results" : "empty_query",
    };
    const enum status st = page_list_load(page, search_form_load, search, &list.cards, &next.cursor);
    list.next = next.cursor ? search_form_link(req, req->base_path, "/results", search, next) : NULL;
    page->title = list.heading;
    page->typed = typed;
    page->is_unlisted = true;
    page->link = search_form_link(req, "", "/results", search, first);
    if (typed) {
        page->feed = search_form_link(req, "", "/search.rss", search, first);
        add_filters(page, search, &filters);
    }
    if (typed && !strpbrk(typed, "\"-") && list.cards.bytes.len) /* what is followed is a plain phrase */
        card_add_choices(&tools, page, CHOICE_WORD, typed, NULL);
    page_list_add(page, &list);
    return st;
}

enum status page_results(struct request *req)
{
    struct page page;
    struct search_request search;
    enum status st = page_open_view(req, "/results", &page);
    if (st == ST_OK)
        st = search_form_read(req, &search);
    if (st != ST_OK)
        return st;
    /* Someone who searches wants it from anywhere, unless they say otherwise. */
    bool region_is_given = false;
    page.selection.view.region = REGION_ALL;
    page.has_view = page.region_is_inferred = false;
    st = listing_read_region(req, &page.selection.view.region, &region_is_given);
    return st == ST_OK ? page_serve(&page, search_form_query(req->arena, &search), add_results, &search) : st;
}

static enum status add_newest(struct page *page, struct search_terms terms, struct page_list *list)
{
    const struct search_request search = { terms, TIME_NONE, TIME_NONE, .by_relevance = false };
    const char *cursor = NULL;
    const enum status st = page_list_load(page, search_form_load, &search, &list->cards, &cursor);
    list->next = cursor ? page_link(page, "%s?cursor=%s", page->path, cursor) : NULL;
    list->first = page->selection.cursor ? page_link(page, "%s", page->path) : NULL;
    list->is_live = true;
    page->title = list->heading;
    page->is_unlisted |= page->selection.cursor != NULL;
    page_list_add(page, list);
    return st;
}

static enum status add_publisher(struct page *page, const void *context)
{
    struct request *req = page->req;
    const char *id = context;
    const struct named_publisher *publisher = NULL;
    size_t count = 0;
    const enum status st =
        profile_name_publishers(req->stores->primary, req->arena, (struct text_list){ &id, 1 }, &publisher, &count);
    if (st != ST_OK || !count)
        return st == ST_OK ? status_fail(ST_NOT_FOUND, "there is no publisher %s", id) : st;

    struct safe_html tools = page_part(page);
    struct safe_html preface = page_part(page);
    card_add_choices(&tools, page, CHOICE_PUBLISHER, id, NULL);
    safe_html_add(
        &preface, TEMPLATE_PUBLISHER_HTML,
        SLOTS(slot_url("url", publisher->url), slot_url("action", page_link(page, "/results")), slot_text("id", id)));
    page->feed = arena_printf(req->arena, "%s.rss", page->path);
    const bool is_muted = page->profile && text_list_has(page->profile->muted[CHOICE_PUBLISHER], id);
    struct page_list list = { publisher->name, .tools = &tools, .preface = &preface, .cards = page_part(page),
                              .empty = is_muted ? "empty_muted" : "empty_publisher" };
    return add_newest(page, (struct search_terms){ .publisher = is_muted ? NULL : id }, &list);
}

enum status page_publisher(struct request *req)
{
    struct page page;
    enum status st = page_open(req, span_dup(req->arena, req->path), &page);
    if (st == ST_OK)
        st = listing_read_paging(req, false, &page.selection);
    return st == ST_OK ? page_serve(&page, "", add_publisher, arena_printf(req->arena, "%" PRId64, req->path_id)) : st;
}

static enum status add_following(struct page *page, const void *context)
{
    (void)context;
    const struct text_list *followed =
        page->profile ? page->profile->followed : (const struct text_list[CHOICE_KINDS]){ { 0 } };
    const struct search_terms terms = { .any_phrases = followed[CHOICE_WORD],
                                        .any_categories = followed[CHOICE_TOPIC],
                                        .any_publishers = followed[CHOICE_PUBLISHER] };
    struct safe_html manage = page_part(page);
    safe_html_add(&manage, TEMPLATE_MANAGE_HTML, SLOTS(slot_url("settings", page_link(page, "/my/settings"))));
    page->is_unlisted = true;
    struct page_list list = { page_text(page, "following"), .tools = &manage, .cards = page_part(page),
                              .empty = "empty_following" };
    return add_newest(page, terms, &list);
}

enum status page_following(struct request *req)
{
    struct page page;
    enum status st = page_open(req, "/my/following", &page);
    if (st == ST_OK)
        st = listing_read_paging(req, false, &page.selection);
    return st == ST_OK ? page_serve(&page, NULL, add_following, NULL) : st;
}
