/* The errands that preview, add, change and remove one source. */
#include "app/core/url.h"
#include "app/store/publisher.h"
#include "jobs/errands/errands.h"
#include "jobs/fetch/add_source.h"
#include "jobs/fetch/preview.h"
#include "jobs/ingest/outlet.h"
#include "jobs/parse/timezone.h"

enum { ITEMS_SHOWN = 30, LINKS_FOLLOWED = 5 };

/* With `clears`, an empty field stands for none, and is not merely left out. */
static const char *setting(const struct errand *errand, const char *field, bool clears)
{
    return clears ? json_text_at(errand->input, field) : errand_text(errand, field);
}

static enum status read_order(const struct errand *errand, bool clears, struct source_order *out)
{
    *out = (struct source_order){
        .wish.spec = { .url = errand_text(errand, "url"), .timezone = setting(errand, "timezone", clears) },
        .wish.has_kind = errand_text(errand, "kind") != NULL,
        .settings = { setting(errand, "region", clears), setting(errand, "category", clears),
                      setting(errand, "timezone", clears), setting(errand, "tier", clears), NULL },
        .publisher_name = errand_text(errand, "name"),
        .publisher_id = json_int_at(errand->input, "publisher_id"),
        .unchecked = json_int_at(errand->input, "unchecked") != 0,
    };
    struct source_spec *spec = &out->wish.spec;
    for (enum recipe_field field = RECIPE_ITEM; field < RECIPE_FIELDS; field++)
        spec->recipe.fields[field] = setting(errand, errand_rule_name(field), clears);
    enum status st = text_is_empty(spec->timezone) ? ST_OK : timezone_check(spec->timezone);
    if (st == ST_OK && out->wish.has_kind)
        st = source_kind_parse(span_of(errand_text(errand, "kind")), &spec->recipe.kind);

    /* A form cannot show the header that there is, so an empty box leaves it. */
    const char *header = errand_text(errand, "secret_header");
    if (span_is_fold(span_of(header), "none"))
        spec->secret_header = "";
    else if (st == ST_OK && header)
        st = secret_header_read(errand->arena, span_of(header), &spec->secret_header);
    return st;
}

static void put_preview(struct errand *errand, const struct preview *preview)
{
    struct json_doc *doc = errand->doc;
    const struct probed *found = &preview->source;
    const struct feed *feed = &found->harvest.feed;
    json_put_text(doc, errand->out, "found_url", url_redact(errand->arena, found->spec.url));
    json_put_text(doc, errand->out, "way", found->way);
    json_put_text(doc, errand->out, "found_title", feed->title ? feed->title : found->site_name);
    json_put_text(doc, errand->out, "caveat", feed->warning);
    json_put_int(doc, errand->out, "item_count", (int64_t)preview->count);
    json_put_int(doc, errand->out, "unread_count", (int64_t)preview->unread);
    struct json_object *items = json_put_array(doc, errand->out, "items");
    for (size_t i = 0; i < preview->count && i < ITEMS_SHOWN; i++) {
        const struct item *item = &preview->items[i];
        struct json_object *object = json_put_object(doc, items, NULL);
        json_put_text(doc, object, "title", item->title);
        json_put_text(doc, object, "url", item->url);
        json_put_text(doc, object, "summary", item->summary);
        json_put_time(doc, object, "published_at", item->published_at);
        json_put_text(doc, object, "image", item->image);
    }
    struct json_object *notes = json_put_array(doc, errand->out, "left_out");
    for (size_t i = 0; i < preview->left_out_count && i < ITEMS_SHOWN; i++) {
        struct json_object *object = json_put_object(doc, notes, NULL);
        json_put_text(doc, object, "url", preview->left_out[i].url);
        json_put_text(doc, object, "why", preview->left_out[i].why);
    }
}

/* With no link followed, a page gives only what its selectors found. */
static void show_links(struct errand *errand, struct preview *preview)
{
    const struct link_list links = preview->source.harvest.links;
    preview->items = arena_alloc_array(errand->arena, links.count, sizeof *preview->items);
    preview->count = preview->items ? links.count : 0;
    preview->unread = 0;
    for (size_t i = 0; i < preview->count; i++) {
        const struct source_link *link = &links.items[i];
        preview->items[i] = (struct item){
            .title = link->title, .url = link->url, .image = link->image, .published_at = link->stated_at
        };
    }
}

static enum status run_preview(struct errand *errand, size_t links_followed)
{
    struct source_order order;
    struct preview preview;
    struct source_ref known = { 0 };
    enum status st = read_order(errand, false, &order);
    if (st != ST_OK)
        return st;
    const struct preview_order wanted = { .wish = source_wish_apply(&order.wish, NULL),
                                          .most_requests = links_followed };
    st = preview_source(errand->arena, errand->settings, &wanted, &preview);
    if (st != ST_OK)
        return st;
    if (!links_followed)
        show_links(errand, &preview);
    put_preview(errand, &preview);
    st = source_find(errand->db, errand->arena, outlet_address(errand->arena, preview.source.spec.url).key, &known);
    json_put_id(errand->doc, errand->out, "known_source_id", known.source_id);
    return st == ST_NOT_FOUND ? ST_OK : st;
}

enum status errand_preview(struct errand *errand)
{
    return run_preview(errand, LINKS_FOLLOWED);
}

enum status errand_try_selectors(struct errand *errand)
{
    json_put_text(errand->doc, errand->input, "kind", source_kind_name(SOURCE_PAGE));
    return run_preview(errand, 0);
}

enum status errand_add_source(struct errand *errand)
{
    struct source_order order;
    struct added_source added;
    enum status st = read_order(errand, false, &order);
    if (st == ST_OK)
        st = add_source(errand->db, errand->arena, errand->settings, &order, &added);
    if (st != ST_OK)
        return st;
    json_put_id(errand->doc, errand->out, "publisher_id", added.ref.publisher_id);
    json_put_id(errand->doc, errand->out, "source_id", added.ref.source_id);
    json_put_bool(errand->doc, errand->out, "added", added.is_new);
    errand_lead_to(errand, "/admin/publishers", added.ref.publisher_id);
    return ST_OK;
}

/* A form sends every field, and what has not changed should cost nothing. */
static void drop_if_same(const char **wanted, const char *present)
{
    if (*wanted && text_equal(*wanted, present ? present : ""))
        *wanted = NULL;
}

static enum status store_change(void *context)
{
    struct errand *errand = context;
    struct source source;
    struct source_order order;
    enum status st = source_get(errand->db, errand->arena, errand->subject, &source);
    if (st == ST_OK)
        st = read_order(errand, true, &order);
    if (st != ST_OK)
        return st;
    drop_if_same(&order.settings.region, source.region);
    drop_if_same(&order.settings.category, source.category);
    for (enum recipe_field field = RECIPE_ITEM; field < RECIPE_FIELDS; field++)
        drop_if_same(&order.wish.spec.recipe.fields[field], source.recipe.fields[field]);
    order.wish.has_kind = order.wish.has_kind && order.wish.spec.recipe.kind != source.recipe.kind;
    if (source_wish_is_set(&order.wish))
        st = source_wish_grant(errand->db, errand->arena, &order.wish, source.id);
    if (st == ST_OK)
        st = source_change(errand->db, errand->arena, (struct source_ref){ source.publisher_id, source.id },
                           &order.settings);
    if (st != ST_OK || !order.publisher_id || order.publisher_id == source.publisher_id)
        return st;
    st = source_move(errand->db, errand->arena, source.id, order.publisher_id, NULL);
    return st == ST_OK ? publisher_remove_if_empty(errand->db, errand->arena, source.publisher_id) : st;
}

enum status errand_change_source(struct errand *errand)
{
    errand_lead_to(errand, "/admin/sources", errand->subject);
    return db_transaction(errand->db, store_change, errand);
}

static enum status store_removal(void *context)
{
    struct errand *errand = context;
    struct source source;
    enum status st = source_get(errand->db, errand->arena, errand->subject, &source);
    if (st != ST_OK)
        return st == ST_NOT_FOUND ? ST_OK : st;
    st = source_remove(errand->db, errand->arena, source.id);
    return st == ST_OK ? publisher_remove_if_empty(errand->db, errand->arena, source.publisher_id) : st;
}

enum status errand_remove_source(struct errand *errand)
{
    errand_lead_to(errand, "/admin/sources", 0);
    return db_transaction(errand->db, store_removal, errand);
}
