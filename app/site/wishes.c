#include "app/site/wishes.h"

#include <inttypes.h>

#include "app/core/category.h"
#include "app/site/admission.h"
#include "app/site/menu.h"

enum { LAST_HOUR = 23 };

struct reading {
    const struct request *req;
    struct form form;
    enum status status; /* of the last failure */
    const char *cause;
};

static void note(struct reading *reading, const char *name, enum status st)
{
    if (st == ST_OK || (reading->status != ST_OK && reading->status != ST_INVALID))
        return;
    reading->status = st;
    reading->cause = arena_printf(reading->req->arena, "%s: %s", name, status_cause(st));
}

static void read_list(struct reading *reading, const char *name, struct text_list *out)
{
    const struct request *req = reading->req;
    if (!form_get(reading->form, name).data)
        return;
    struct buf all = buf_in(req->arena);
    for (size_t i = 0; i < reading->form.count; i++) {
        if (span_is(reading->form.entries[i].name, name)) {
            buf_add_span(&all, reading->form.entries[i].value);
            buf_add_char(&all, ',');
        }
    }
    note(reading, name,
         text_equal(name, "regions") ? subscriber_read_regions(req->arena, buf_span(&all), out)
                                     : subscriber_read_topics(req->arena, req->settings, buf_span(&all), out));
}

static void read_number(struct reading *reading, const char *name, int64_t most, int64_t none, int64_t *out)
{
    const struct span typed = form_get(reading->form, name);
    if (typed.data && !typed.len)
        *out = none;
    else if (typed.data && !span_to_int(span_trim(typed), 0, most, out))
        note(reading, name, status_fail(ST_INVALID, "give a whole number from 0 to %" PRId64, most));
}

static void read_flag(struct reading *reading, const char *name, bool *out)
{
    const struct span typed = form_get(reading->form, name);
    if (span_is(typed, "true") || span_is(typed, "false"))
        *out = span_is(typed, "true");
    else if (typed.data)
        note(reading, name, status_fail(ST_INVALID, "give true or false"));
}

static void read_timezone(struct reading *reading, const char **out)
{
    const struct request *req = reading->req;
    const struct span typed = form_get(reading->form, "timezone");
    char *zone = typed.data ? span_dup(req->arena, span_trim(typed)) : NULL;
    if (!zone)
        return;
    for (char *space = zone; (space = strchr(space, ' ')) != NULL;) /* America/New York */
        *space = '_';
    *out = *zone ? zone : PREFERENCES_DEFAULT.timezone;
    note(reading, "timezone", subscriber_check_timezone(req->stores->primary, req->arena, *out));
}

enum status wishes_read(const struct request *req, struct form form, struct preferences *chosen)
{
    struct reading reading = { req, form, ST_OK, NULL };
    read_list(&reading, "regions", &chosen->regions);
    read_list(&reading, "topics", &chosen->topics);
    read_flag(&reading, "alerts", &chosen->alerts);
    read_flag(&reading, "tracked", &chosen->tracked);
    read_number(&reading, "quiet_from", LAST_HOUR, HOUR_NONE, &chosen->quiet_from);
    read_number(&reading, "quiet_to", LAST_HOUR, HOUR_NONE, &chosen->quiet_to);
    const bool is_half = (chosen->quiet_from == HOUR_NONE) != (chosen->quiet_to == HOUR_NONE);
    if (reading.status == ST_OK &&
        (is_half || (chosen->quiet_to != HOUR_NONE && chosen->quiet_from == chosen->quiet_to)))
        note(&reading, "quiet_to", status_fail(ST_INVALID, "quiet hours need a start, and an end that differs"));
    read_number(&reading, "daily_cap", DAILY_CAP_MAX, 0, &chosen->daily_cap);
    read_number(&reading, "digest_hour", LAST_HOUR, HOUR_NONE, &chosen->digest_hour);
    read_timezone(&reading, &chosen->timezone);
    return reading.status == ST_OK ? arena_status(req->arena)
                                   : status_fail(reading.status, "%s", span_of(reading.cause).data);
}

static struct span json_as_typed(struct arena *arena, struct json_object *value)
{
    if (!json_object_is_type(value, json_type_array))
        return span_of(json_object_get_string(value));
    struct buf all = buf_in(arena);
    for (size_t i = 0; i < json_object_array_length(value); i++) {
        buf_add_text(&all, json_object_get_string(json_object_array_get_idx(value, i)));
        buf_add_char(&all, ',');
    }
    return buf_span(&all);
}

enum status wishes_read_json(const struct request *req, struct json_object *object, struct preferences *chosen)
{
    static const char *const names[] = { "regions",  "topics",    "alerts",      "tracked", "quiet_from",
                                         "quiet_to", "daily_cap", "digest_hour", "timezone" };
    struct form_entry entries[COUNT_OF(names)];
    struct form form = { entries, 0 };
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        struct json_object *value = NULL;
        if (json_object_object_get_ex(object, names[i], &value))
            entries[form.count++] = (struct form_entry){ span_of(names[i]), json_as_typed(req->arena, value) };
    }
    return wishes_read(req, form, chosen);
}

const char *wishes_refusal(const struct page *page)
{
    struct arena *arena = page->req->arena;
    const char *cause = arena_strdup(arena, status_cause(ST_INVALID));
    struct span rest = span_of(cause);
    const struct span name = span_cut(&rest, ":");
    const char *words = catalogue_find(page->words, span_of(arena_printf(arena, "alerts_bad_%.*s", SPAN_ARG(name))));
    return words ? words : cause;
}

static void add_tick(struct safe_html *out, const char *field, const char *value, const char *name, bool is_chosen)
{
    safe_html_add(out, TEMPLATE_ALERTS_TICK_HTML,
                  SLOTS(slot_text("field", field), slot_text("value", value), slot_text("name", name),
                        slot_flag("chosen", is_chosen)));
}

/* Those that are chosen come first, and so stay though the site no longer offers them. */
static struct safe_html region_ticks(const struct page *page, struct text_list chosen)
{
    struct safe_html ticks = page_part(page);
    struct region region;
    for (size_t i = 0; i < chosen.count; i++)
        if (region_parse(span_of(chosen.items[i]), &region) == ST_OK)
            add_tick(&ticks, "regions", region.code, wording_region(page->req->arena, page->words, region), true);
    size_t count = 0;
    const struct menu_region *offered = menu_regions(page, &count);
    for (size_t i = 0; i < count; i++)
        if (!region_is_all(offered[i].region) && !text_list_has(chosen, offered[i].region.code))
            add_tick(&ticks, "regions", offered[i].region.code, offered[i].name, false);
    return ticks;
}

static struct safe_html topic_ticks(const struct page *page, struct text_list chosen)
{
    struct safe_html ticks = page_part(page);
    const struct text_list known[] = { built_in_categories, page->req->settings->site.extra_categories };
    for (size_t list = 0; list < COUNT_OF(known); list++) {
        for (size_t i = 0; i < known[list].count; i++) {
            const char *topic = known[list].items[i];
            add_tick(&ticks, "topics", topic, wording_topic(page->req->arena, page->words, topic),
                     text_list_has(chosen, topic));
        }
    }
    return ticks;
}

static struct safe_html hour_options(const struct page *page, int64_t chosen)
{
    struct arena *arena = page->req->arena;
    struct safe_html options = page_part(page);
    for (int hour = 0; hour <= LAST_HOUR; hour++)
        safe_html_add(&options, TEMPLATE_OPTION_HTML,
                      SLOTS(slot_text("value", arena_printf(arena, "%d", hour)),
                            slot_text("name", arena_printf(arena, "%02d:00", hour)),
                            slot_flag("chosen", hour == chosen)));
    return options;
}

void wishes_add_fields(const struct page *page, const struct preferences *chosen, bool unfolded, struct safe_html *out)
{
    const struct request *req = page->req;
    const struct notify_settings *notify = &req->settings->notify;
    const bool pushes = admission_offers(req, CHANNEL_WEBPUSH) || admission_offers(req, CHANNEL_FCM);
    const bool mails = admission_offers(req, channel_for_mail(req->settings));
    const struct safe_html regions = region_ticks(page, chosen->regions);
    const struct safe_html topics = topic_ticks(page, chosen->topics);
    const struct safe_html quiet_from = hour_options(page, chosen->quiet_from);
    const struct safe_html quiet_to = hour_options(page, chosen->quiet_to);
    const struct safe_html digest_hour = hour_options(page, chosen->digest_hour);
    /* clang-format off */
    safe_html_add(out, TEMPLATE_ALERTS_WISHES_HTML, SLOTS(
        slot_flag("unfolded", unfolded),
        slot_flag("offers_alerts", notify->alerts != ALERTS_OFF && (pushes || notify->alerts_by_mail)),
        slot_flag("only_by_push", mails && !notify->alerts_by_mail),
        slot_flag("alerts", chosen->alerts),
        slot_flag("offers_tracking", notify->tracking),
        slot_flag("tracked", chosen->tracked),
        slot_html("regions", &regions),
        slot_html("topics", &topics),
        slot_html("quiet_from", &quiet_from),
        slot_html("quiet_to", &quiet_to),
        slot_html("digest_hour", &digest_hour),
        slot_text("daily_cap", chosen->daily_cap ? arena_printf(req->arena, "%" PRId64, chosen->daily_cap) : NULL),
        slot_text("cap_max", arena_printf(req->arena, "%d", DAILY_CAP_MAX)),
        slot_text("timezone", chosen->timezone)));
    /* clang-format on */
}
