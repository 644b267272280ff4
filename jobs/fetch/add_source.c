#include "jobs/fetch/add_source.h"

#include "app/core/scan.h"
#include "jobs/fetch/origin.h"
#include "jobs/ingest/enrol.h"
#include "jobs/ingest/outlet.h"
#include "jobs/parse/feed_recipe.h"

enum { LONGEST_HEADER = 8000 };

struct adding {
    struct db *db;
    struct arena *arena;
    const struct source_order *order;
    struct enrolment enrolment;
    struct added_source *out;
};

static bool is_in_header_name(char c)
{
    return ascii_is_alnum(c) || c == '-' || c == '_';
}

static bool is_printable(char c)
{
    return c >= ' ' && c <= '~';
}

enum status secret_header_read(struct arena *arena, struct span text, const char **out)
{
    struct span value = text = span_trim(text);
    struct span name = scan_while(&value, is_in_header_name);
    if (!name.len || !scan_char(&value, ':')) {
        name = span_of("Authorization");
        value = text;
    }
    value = span_trim(value);
    scan_while(&text, is_printable);
    if (text.len || !value.len || name.len + value.len > LONGEST_HEADER)
        return status_fail(
            ST_INVALID, "the header must be one line of ASCII within %d bytes, such as \"Authorization: Bearer ...\"",
            LONGEST_HEADER);
    *out = arena_printf(arena, "%.*s: %.*s", SPAN_ARG(name), SPAN_ARG(value));
    return arena_status(arena);
}

bool source_wish_is_set(const struct source_wish *wish)
{
    return wish->has_kind || wish->spec.secret_header || recipe_has_fields(&wish->spec.recipe, RECIPE_ITEM);
}

static const char *changed(const char *old, const char *wished)
{
    return !wished ? old : *wished ? wished : NULL;
}

struct source_wish source_wish_apply(const struct source_wish *wish, const struct source *source)
{
    const struct source_spec *wished = &wish->spec;
    const struct source old = source ? *source : (struct source){ .url = wished->url };
    const enum source_kind kind = wish->has_kind ? wished->recipe.kind : old.recipe.kind;
    struct source_wish out = {
        .spec = { old.url,
                  { .kind = kind },
                  changed(old.secret_header, wished->secret_header),
                  changed(old.timezone, wished->timezone) },
        .has_kind = wish->has_kind || source,
    };
    for (size_t i = 0; i < RECIPE_FIELDS; i++) /* selectors are no use as paths */
        out.spec.recipe.fields[i] =
            changed(kind == old.recipe.kind ? old.recipe.fields[i] : NULL, wished->recipe.fields[i]);
    return out;
}

enum status source_wish_grant(struct db *db, struct arena *arena, const struct source_wish *wish, int64_t source_id)
{
    struct source source;
    enum status st = source_get(db, arena, source_id, &source);
    if (st != ST_OK)
        return st;
    const struct source_spec spec = source_wish_apply(wish, &source).spec;
    if (spec.recipe.kind == SOURCE_WEBHOOK || source.recipe.kind == SOURCE_WEBHOOK)
        return status_fail(ST_INVALID, "a webhook is not fetched, so it has no other kind, header, selector or path");
    st = feed_recipe_check(&spec.recipe);
    return st == ST_OK ? source_set_recipe(db, arena, source_id, &spec.recipe, spec.secret_header) : st;
}

static enum status learn_by_fetching(struct adding *adding, const struct settings *settings,
                                     const struct source_wish *wish)
{
    struct arena *arena = adding->arena;
    struct probed *found = &adding->out->found;
    struct scout scout;
    enum status st = scout_start(arena, settings, &scout);
    if (st == ST_OK)
        st = probe_source(&scout, wish, found);
    scout_end(&scout);
    if (st != ST_OK)
        return found->blames_recipe ? st : status_wrap(st, "%s", url_redact(arena, wish->spec.url));

    struct enrolment *enrolment = &adding->enrolment;
    const struct feed *feed = &found->harvest.feed;
    enrolment->fetched = true;
    enrolment->title = feed->title ? feed->title : found->site_name;
    enrolment->home_url = feed->home_url ? feed->home_url : found->page_url;
    enrolment->home_is_proven =
        found->page_url && text_equal(domain_of_outlet(arena, found->page_url),
                                      domain_of_outlet(arena, url_normalize(arena, enrolment->home_url)));
    return ST_OK;
}

static enum status enrol(void *context)
{
    struct adding *adding = context;
    const struct source_order *order = adding->order;
    struct added_source *out = adding->out;
    enum status st = enrol_source(adding->db, adding->arena, &adding->enrolment, &out->ref, &out->is_new);
    if (st != ST_OK || out->is_new)
        return st;
    if (source_wish_is_set(&order->wish) && adding->enrolment.recipe.kind != SOURCE_WEBHOOK) {
        struct source_wish wish = order->wish;
        if (!origin_is_same(wish.spec.url, adding->enrolment.feed_url)) /* it was given for another */
            wish.spec.secret_header = NULL;
        st = source_wish_grant(adding->db, adding->arena, &wish, out->ref.source_id);
        out->found.blames_recipe = st == ST_INVALID;
    }
    return st == ST_OK ? source_change(adding->db, adding->arena, out->ref, &order->settings) : st;
}

static enum status identify(struct adding *adding, const struct settings *settings)
{
    const struct source_wish wish = source_wish_apply(&adding->order->wish, NULL);
    struct added_source *out = adding->out;
    if (wish.spec.recipe.kind != SOURCE_WEBHOOK) {
        out->found.spec = wish.spec;
        const enum status st =
            source_find(adding->db, adding->arena, outlet_address(adding->arena, wish.spec.url).key, &out->ref);
        /* A preset stands for another address than a site's own, which may be a source as well. */
        if (st != ST_NOT_FOUND && (st != ST_OK || !wish.spec.recipe.fields[RECIPE_PRESET]))
            return st;
        if (!adding->order->unchecked)
            return learn_by_fetching(adding, settings, &wish);
    }
    const enum status st = probe_blindly(adding->arena, &wish, &out->found.spec);
    out->found.blames_recipe = st != ST_OK;
    return st;
}

enum status add_source(struct db *db, struct arena *arena, const struct settings *settings,
                       const struct source_order *order, struct added_source *out)
{
    *out = (struct added_source){ 0 };
    struct adding adding = {
        .db = db,
        .arena = arena,
        .order = order,
        .enrolment = { .publisher_name = order->publisher_name,
                       .publisher_id = order->publisher_id,
                       .settings = order->settings },
        .out = out,
    };
    enum status st = enrol_check_unblocked(db, arena, order->wish.spec.url);
    if (st == ST_OK)
        st = identify(&adding, settings);
    if (st == ST_OK) /* it may have led to another domain */
        st = enrol_check_unblocked(db, arena, out->found.spec.url);
    if (st != ST_OK)
        return st;
    adding.enrolment.feed_url = out->found.spec.url;
    adding.enrolment.recipe = out->found.spec.recipe;
    adding.enrolment.secret_header = out->found.spec.secret_header;
    return db_transaction(db, enrol, &adding);
}
