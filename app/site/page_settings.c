/* /my/settings: all that a reader has chosen, and all that we have learned of them. */
#include <inttypes.h>

#include "app/site/card.h"
#include "app/site/menu.h"
#include "app/site/site.h"

enum { INTERESTS_SHOWN = 12 };

/* clang-format off */
static const char *const usual_languages[] = {
    "en", "cs", "de", "es", "fr", "it", "nl", "pl", "pt", "sk", "tr", "ru", "uk", "ar", "fa", "hi", "ja", "ko", "zh",
};
/* clang-format on */

struct names {
    const struct named_publisher *publishers;
    size_t count;
};

static const char *publisher_name(const struct page *page, struct names names, int64_t id)
{
    for (size_t i = 0; i < names.count; i++)
        if (names.publishers[i].id == id)
            return names.publishers[i].name;
    return page_text(page, "publisher_gone");
}

static enum status load_names(const struct page *page, const struct profile *profile, struct names *out)
{
    struct arena *arena = page->req->arena;
    const struct text_list lists[] = { profile->followed[CHOICE_PUBLISHER], profile->muted[CHOICE_PUBLISHER] };
    const char **ids = arena_alloc_array(arena, lists[0].count + lists[1].count + TASTE_MAX, sizeof *ids);
    size_t count = 0;
    for (size_t list = 0; ids && list < COUNT_OF(lists); list++)
        for (size_t i = 0; i < lists[list].count; i++)
            ids[count++] = lists[list].items[i];
    for (size_t i = 0; ids && i < profile->taste.count; i++)
        ids[count++] = arena_printf(arena, "%" PRId64, profile->taste.interests[i].publisher_id);
    return profile_name_publishers(page->req->stores->primary, arena, (struct text_list){ ids, count },
                                   &out->publishers, &out->count);
}

static const char *choice_name(const struct page *page, struct names names, enum choice_kind kind, const char *value)
{
    int64_t id = 0;
    if (kind == CHOICE_PUBLISHER && span_to_int(span_of(value), 1, INT64_MAX, &id))
        return publisher_name(page, names, id);
    return kind == CHOICE_TOPIC ? wording_topic(page->req->arena, page->words, value) : value;
}

/* `action` is follow or mute. */
static void add_choices(const struct page *page, struct names names, const char *action,
                        const struct text_list choices[CHOICE_KINDS], struct safe_html *out)
{
    struct arena *arena = page->req->arena;
    struct safe_html chips = page_part(page);
    for (enum choice_kind kind = CHOICE_TOPIC; kind < CHOICE_KINDS; kind++)
        for (size_t i = 0; i < choices[kind].count; i++)
            safe_html_add(&chips, TEMPLATE_SETTINGS_CHIP_HTML,
                          SLOTS(slot_url("remove", card_choice_link(page, arena_printf(arena, "un%s", action), kind,
                                                                    choices[kind].items[i])),
                                slot_text("name", choice_name(page, names, kind, choices[kind].items[i])),
                                slot_flag("is_word", kind == CHOICE_WORD)));
    struct safe_html options = page_part(page);
    const struct text_list topics = menu_topics(page, REGION_ALL);
    for (size_t i = 0; i < topics.count; i++)
        if (!text_list_has(choices[CHOICE_TOPIC], topics.items[i]))
            safe_html_add(&options, TEMPLATE_OPTION_HTML,
                          SLOTS(slot_text("value", topics.items[i]),
                                slot_text("name", wording_topic(arena, page->words, topics.items[i])),
                                slot_flag("chosen", false)));
    /* clang-format off */
    safe_html_add(out, TEMPLATE_SETTINGS_CHOICES_HTML, SLOTS(
        slot_text("id", action),
        slot_text("heading", page_text(page, arena_printf(arena, "settings_%s", action))),
        slot_text("advice", page_text(page, arena_printf(arena, "settings_%s_advice", action))),
        slot_text("verb", page_text(page, action)),
        slot_url("action", page_link(page, "/profile/%s", action)),
        slot_html("chips", &chips),
        slot_html("topics", &options)));
    /* clang-format on */
}

static void add_language(const struct page *page, const char *code, bool is_chosen, struct safe_html *out)
{
    const char *name = catalogue_find(page->words, span_of(arena_printf(page->req->arena, "language_%s", code)));
    safe_html_add(
        out, TEMPLATE_SETTINGS_LANGUAGE_HTML,
        SLOTS(slot_text("code", code), slot_text("name", name ? name : code), slot_flag("chosen", is_chosen)));
}

static void add_languages(const struct page *page, struct text_list chosen, struct safe_html *out)
{
    const struct text_list usual = { usual_languages, COUNT_OF(usual_languages) };
    for (size_t i = 0; i < usual.count; i++)
        add_language(page, usual.items[i], text_list_has(chosen, usual.items[i]), out);
    for (size_t i = 0; i < chosen.count; i++)
        if (!text_list_has(usual, chosen.items[i]))
            add_language(page, chosen.items[i], true, out);
}

static void add_interests(const struct page *page, struct names names, const struct taste *taste, struct safe_html *out)
{
    struct arena *arena = page->req->arena;
    for (size_t i = 0; i < taste->count && i < INTERESTS_SHOWN; i++) {
        const struct interest *interest = &taste->interests[i];
        const char *name = interest->topic ? wording_topic(arena, page->words, interest->topic)
                                           : publisher_name(page, names, interest->publisher_id);
        safe_html_add(
            out, TEMPLATE_SETTINGS_INTEREST_HTML,
            SLOTS(slot_text("name", name),
                  slot_text("share",
                            arena_printf(arena, "%d", (int)(100 * interest->weight / taste->interests[0].weight)))));
    }
}

static enum status add_content(struct page *page, const void *context)
{
    static const struct profile nothing;
    const struct profile *profile = page->profile ? page->profile : &nothing;
    struct names names;
    (void)context;
    const enum status st = load_names(page, profile, &names);
    if (st != ST_OK)
        return st;
    struct safe_html choices = page_part(page);
    struct safe_html languages = page_part(page);
    struct safe_html interests = page_part(page);
    add_choices(page, names, "follow", profile->followed, &choices);
    add_choices(page, names, "mute", profile->muted, &choices);
    add_languages(page, profile->languages, &languages);
    add_interests(page, names, &profile->taste, &interests);
    page->title = page_text(page, "settings");
    page->is_unlisted = true;
    /* clang-format off */
    safe_html_add(&page->content, TEMPLATE_SETTINGS_HTML, SLOTS(
        slot_url("root", page_link(page, "/")),
        slot_flag("has_profile", page->profile != NULL),
        slot_flag("learns", profile->learns),
        slot_html("choices", &choices),
        slot_html("languages", &languages),
        slot_html("interests", &interests)));
    /* clang-format on */
    return ST_OK;
}

enum status page_settings(struct request *req)
{
    struct page page;
    const enum status st = page_open(req, "/my/settings", &page);
    return st == ST_OK ? page_serve(&page, NULL, add_content, NULL) : st;
}

enum status page_move_code(struct request *req, const char *code)
{
    struct page page;
    const enum status st = page_open(req, "/my/settings", &page);
    if (st != ST_OK)
        return st;
    page.title = page_text(&page, "move");
    page.is_unlisted = true;
    safe_html_add(&page.content, TEMPLATE_MOVE_CODE_HTML,
                  SLOTS(slot_text("code", code), slot_url("settings", page_link(&page, "/my/settings"))));
    return page_render(&page);
}
