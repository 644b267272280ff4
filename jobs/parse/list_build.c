#include "jobs/parse/list_build.h"

#include <search.h>

#include "app/core/category.h"
#include "app/core/scan.h"
#include "app/core/url.h"
#include "app/core/utf8.h"
#include "jobs/parse/feed_recipe.h"
#include "jobs/parse/item.h"
#include "jobs/parse/link.h"
#include "jobs/parse/timezone.h"

enum { LONGEST_QUOTED = 100 };

static bool is_in_host(char c)
{
    return ascii_is_alnum(c) || c == '-' || c == '.' || (unsigned char)c >= 0x80;
}

static bool starts_with_host(struct span text)
{
    const struct span host = scan_while(&text, is_in_host);
    const char *dot = host.len ? memrchr(host.data, '.', host.len) : NULL;
    if (!dot || dot == host.data || (text.len && !strchr("/:?", text.data[0])))
        return false;
    const struct span last = span_skip(host, (size_t)(dot - host.data) + 1);
    return last.len && ascii_is_digit(last.data[0]) ? text.len > 1 : last.len >= 2;
}

bool list_build_is_address(struct span text)
{
    const struct url url = url_split(text);
    return (url.scheme.data && url.authority.data) || span_starts_fold(text, "feed:http") || starts_with_host(text);
}

/* NULL if it is no http(s) address. */
static const char *address_of(struct list_build *build, struct span text)
{
    struct arena *scratch = &build->scratch;
    if (text.len > URL_MAX)
        return NULL;
    if (span_starts(text, "feed/http")) /* Google Reader's and Feedly's ids */
        scan_past(&text, "/");
    if (starts_with_host(text))
        text = span_of(arena_printf(scratch, "https://%.*s", SPAN_ARG(text)));
    return url_normalize(scratch, link_resolve(scratch, NULL, text));
}

/* Names in common use for the built-in categories. */
/* clang-format off */
static const struct {
    const char *name;
    const char *category;
} synonyms[] = {
    { "tech", "technology" }, { "sport", "sports" }, { "movies", "film" }, { "gaming", "games" },
    { "fashion", "style" }, { "economy", "business" }, { "business & economy", "business" }, { "finance", "money" },
    { "personal finance", "money" }, { "world news", "world" }, { "international", "world" }, { "local news", "local" },
    { "culture", "arts" }, { "climate", "environment" },
};
/* clang-format on */

const char *list_build_category(const struct list_build *build, struct span name)
{
    const char *category = NULL;
    if (category_parse(build->extra_categories, name, &category) == ST_OK)
        return category;
    for (size_t i = 0; i < COUNT_OF(synonyms); i++)
        if (span_is_fold(name, synonyms[i].name))
            return synonyms[i].category;
    return NULL;
}

static enum status read_tier(struct span text, const char **out)
{
    static const char *const tiers[] = { "high", "medium", "low" };
    for (size_t i = 0; i < COUNT_OF(tiers); i++)
        if (span_is_fold(text, tiers[i]))
            *out = tiers[i];
    if (*out || !text.len || span_is_fold(text, "auto"))
        return ST_OK;
    return status_fail(ST_INVALID, "tier \"%.*s\" is not high, medium or low",
                       SPAN_ARG(scan_head(text, LONGEST_QUOTED)));
}

static enum status read_timezone(struct list_build *build, struct span text, const char **out)
{
    if (!span_is(text, build->good_timezone)) {
        const char *name = span_dup(&build->scratch, text);
        const enum status st = timezone_check(name);
        if (st != ST_OK)
            return st;
        build->good_timezone = arena_strdup(build->arena, name);
    }
    *out = build->good_timezone;
    return ST_OK;
}

static enum status read_recipe(struct arena *arena, const struct span *values, const struct recipe **out)
{
    struct recipe recipe;
    enum status st = recipe_unpack(arena, values[COLUMN_KIND], values[COLUMN_OPTIONS], &recipe);
    if (st == ST_OK)
        st = feed_recipe_check(&recipe);
    if (st != ST_OK || recipe.kind == SOURCE_FEED)
        return st;
    struct recipe *kept = arena_alloc(arena, sizeof *kept);
    if (kept)
        *kept = recipe;
    *out = kept;
    return arena_status(arena);
}

static enum status read_settings(struct list_build *build, const struct span *values, struct feed_list_entry *entry)
{
    struct region region = REGION_ALL;
    enum status st = values[COLUMN_REGION].len ? region_parse_name(values[COLUMN_REGION], &region) : ST_OK;
    if (st == ST_OK)
        entry->category = list_build_category(build, values[COLUMN_CATEGORY]);
    if (st == ST_OK && values[COLUMN_CATEGORY].len && !entry->category)
        st = category_parse(build->extra_categories, values[COLUMN_CATEGORY], &entry->category);
    if (st == ST_OK)
        st = read_tier(values[COLUMN_TIER], &entry->tier);
    if (st == ST_OK && values[COLUMN_TIMEZONE].len)
        st = read_timezone(build, values[COLUMN_TIMEZONE], &entry->timezone);
    if (st == ST_OK)
        st = read_recipe(build->arena, values, &entry->recipe);
    if (st == ST_OK && !region_is_all(region))
        entry->region = arena_strdup(build->arena, region.code);
    return st;
}

static int compare_addresses(const void *a, const void *b)
{
    return strcmp(((const struct feed_list_entry *)a)->feed_url, ((const struct feed_list_entry *)b)->feed_url);
}

static enum status check_repeat(const struct feed_list_entry *first, const struct feed_list_entry *again)
{
    const bool region_differs = again->region && !text_equal(again->region, first->region);
    if (region_differs || (again->category && !text_equal(again->category, first->category)))
        return status_fail(ST_INVALID, "line %d has this feed with another %s, and a feed has only one", first->line,
                           region_differs ? "region" : "category");
    return ST_OK;
}

static const char *name_of(struct list_build *build, struct span text)
{
    return text.len ? arena_strdup(build->arena, utf8_line(&build->scratch, text, ITEM_TITLE_MAX)) : NULL;
}

static enum status add_entry(struct list_build *build, const struct list_row *row)
{
    const struct span written = row->values[COLUMN_FEED_URL];
    if (!written.len)
        return status_fail(ST_INVALID, "no feed address");
    const char *url = address_of(build, written);
    if (!url)
        return status_fail(ST_INVALID, "\"%.*s\" is not an http(s) address",
                           SPAN_ARG(scan_head(written, LONGEST_QUOTED)));

    struct feed_list_entry entry = { .feed_url = url, .line = row->line };
    const enum status st = read_settings(build, row->values, &entry);
    if (st != ST_OK)
        return st;
    const struct feed_list_entry *const *earlier = tfind(&entry, &build->seen, compare_addresses);
    if (earlier)
        return check_repeat(*earlier, &entry);
    const struct span site = row->values[COLUMN_SITE_URL];
    entry.feed_url = arena_strdup(build->arena, url);
    entry.site_url = site.len ? arena_strdup(build->arena, address_of(build, site)) : NULL;
    entry.title = name_of(build, row->values[COLUMN_TITLE]);
    entry.publisher = name_of(build, row->values[COLUMN_PUBLISHER]);
    struct feed_list_entry *kept = arena_alloc(build->arena, sizeof *kept); /* `entries` moves as it grows */
    if (kept)
        *kept = entry;
    if (!entry.feed_url || !kept || !tsearch(kept, &build->seen, compare_addresses))
        return build->arena->failed ? arena_status(build->arena) : status_fail(ST_NO_MEMORY, "out of memory");
    buf_add(&build->entries, &entry, sizeof entry);
    return buf_status(&build->entries);
}

static bool count_row(struct list_build *build)
{
    if (build->status == ST_OK && ++build->rows > FEED_LIST_MAX_ROWS)
        build->status = status_fail(ST_TOO_LARGE, "a list of more than %d feeds: split it", FEED_LIST_MAX_ROWS);
    return build->status == ST_OK;
}

static void add_problem(struct list_build *build, int line)
{
    const struct span cause = span_of(status_cause(ST_INVALID));
    const char *clean = utf8_line(&build->scratch, cause, STATUS_CAUSE_SIZE);
    const char *problem = clean ? arena_printf(build->arena, "line %d: %s", line, clean) : NULL;
    buf_add(&build->problems, &problem, sizeof problem);
    build->status = problem ? buf_status(&build->problems) : status_fail(ST_NO_MEMORY, "out of memory");
}

void list_build_add(struct list_build *build, const struct list_row *row)
{
    if (!count_row(build))
        return;
    const enum status st = add_entry(build, row);
    if (build->scratch.failed)
        build->status = arena_status(&build->scratch);
    else if (st == ST_INVALID)
        add_problem(build, row->line);
    else
        build->status = st;
    arena_reset(&build->scratch);
}

void list_build_reject(struct list_build *build, int line)
{
    if (count_row(build))
        add_problem(build, line);
    arena_reset(&build->scratch);
}
