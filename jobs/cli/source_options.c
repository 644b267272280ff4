#include "jobs/cli/source_options.h"

#include <inttypes.h>

#include "app/core/category.h"
#include "app/core/file.h"
#include "app/core/url.h"
#include "app/store/publisher.h"
#include "jobs/ingest/outlet.h"
#include "jobs/parse/timezone.h"

/* The option's value, or "" for one of the words that clear a setting. */
static const char *option_or_cleared(const struct cli *cli, const char *name)
{
    static const char *const clearing[] = { "none", "auto", "all" };
    const char *value = cli_option(cli, name);
    return span_in_fold(span_of(value), clearing, COUNT_OF(clearing)) ? "" : value;
}

static enum status read_change(const struct cli *cli, struct source_change *out)
{
    *out = (struct source_change){
        .region = option_or_cleared(cli, "region"),
        .category = option_or_cleared(cli, "category"),
        .tier = option_or_cleared(cli, "tier"),
        .timezone = option_or_cleared(cli, "timezone"),
    };
    enum status st = ST_OK;
    if (!text_is_empty(out->region)) {
        struct region region = REGION_ALL;
        st = region_parse_name(span_of(out->region), &region);
        out->region = arena_strdup(cli->arena, region.code);
    }
    if (st == ST_OK && !text_is_empty(out->category))
        st = category_parse(cli->settings.site.extra_categories, span_of(out->category), &out->category);
    if (st == ST_OK && !text_is_empty(out->timezone))
        st = timezone_check(out->timezone);
    if (st != ST_OK || text_is_empty(out->tier))
        return st;

    enum tier tier = TIER_HIGH;
    if (!tier_parse(out->tier, &tier) || tier == TIER_DORMANT)
        return status_fail(ST_INVALID, "--tier is high, medium, low or auto, not \"%s\"", out->tier);
    out->tier = tier_name(tier);
    return ST_OK;
}

enum status cli_read_source_change(struct cli *cli, struct source_change *out)
{
    return cli_blame_call(cli, read_change(cli, out));
}

static enum status read_header(struct arena *arena, const char *option, const char **out)
{
    struct span text = span_of(option);
    enum status st = ST_OK;
    if (option[0] == '@') { /* which keeps it out of the list of processes */
        st = file_read(arena, option + 1, 64 * KIB, &text);
        if (st == ST_OK)
            st = file_decode_text(arena, text, &text);
    }
    return st == ST_OK ? secret_header_read(arena, text, out) : status_wrap(st, "--header");
}

static enum status read_wish(const struct cli *cli, const char *address, struct source_wish *out)
{
    *out = (struct source_wish){ .has_kind = cli_option(cli, "kind") != NULL };
    struct source_spec *spec = &out->spec;
    spec->url = address ? typed_url(cli->arena, address) : NULL;
    if (address && !spec->url)
        return status_fail(ST_INVALID, "\"%s\" is not an http or https address", address);
    for (size_t i = 0; i < RECIPE_FIELDS; i++) {
        const char *value = cli_option(cli, recipe_field_names[i]);
        spec->recipe.fields[i] = text_equal(value, "none") ? "" : value;
    }
    const enum status st =
        out->has_kind ? source_kind_parse(span_of(cli_option(cli, "kind")), &spec->recipe.kind) : ST_OK;
    spec->secret_header = option_or_cleared(cli, "header");
    return st != ST_OK || text_is_empty(spec->secret_header)
               ? st
               : read_header(cli->arena, spec->secret_header, &spec->secret_header);
}

enum status cli_read_source_wish(struct cli *cli, const char *address, struct source_wish *out)
{
    return cli_blame_call(cli, read_wish(cli, address, out));
}

static enum status find_by_address(struct cli *cli, const char *name, struct source_ref *out)
{
    const char *url = typed_url(cli->arena, name);
    if (!url)
        return ST_NOT_FOUND;
    const enum status st = source_find(cli->db, cli->arena, outlet_address(cli->arena, url).key, out);
    /* A mistyped feed address must not stand for its whole publisher. */
    const char *domain = domain_of_outlet(cli->arena, url);
    if (st != ST_NOT_FOUND || !span_is_fold(span_of(url_identity(cli->arena, url)), domain ? domain : ""))
        return st;
    return publisher_by_domain(cli->db, cli->arena, domain, &out->publisher_id);
}

static enum status check_exists(struct cli *cli, struct source_ref ref)
{
    struct publisher_list publishers;
    struct source_list sources;
    enum status st = publisher_list(cli->db, cli->arena, ref.publisher_id, ref.publisher_id, &publishers);
    if (st == ST_OK && !publishers.count)
        return status_fail(ST_NOT_FOUND, "there is no publisher %" PRId64 "; see: tidings publisher list",
                           ref.publisher_id);
    if (st == ST_OK)
        st = source_list(cli->db, cli->arena, ref.publisher_id, ref.publisher_id, &sources);
    if (st != ST_OK || !ref.source_id)
        return st;
    for (size_t i = 0; i < sources.count; i++)
        if (sources.items[i].id == ref.source_id)
            return ST_OK;
    return status_fail(ST_NOT_FOUND, "publisher %" PRId64 " has no source %" PRId64, ref.publisher_id, ref.source_id);
}

enum status cli_find_sources(struct cli *cli, const char *name, const char *source, struct source_ref *out)
{
    *out = (struct source_ref){ 0 };
    const enum status st =
        span_to_int(span_of(name), 1, INT64_MAX, &out->publisher_id) ? ST_OK : find_by_address(cli, name, out);
    if (st == ST_NOT_FOUND)
        return status_fail(st, "\"%s\" is no publisher's id, domain or feed; see: tidings publisher list", name);
    if (st != ST_OK)
        return st;
    if (source && !span_to_int(span_of(source), 1, INT64_MAX, &out->source_id))
        return cli_blame_call(cli, status_fail(ST_INVALID, "--source takes a source's id, not \"%s\"", source));
    return check_exists(cli, *out);
}
