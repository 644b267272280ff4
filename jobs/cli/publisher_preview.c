#include <stdio.h>

#include "app/core/url.h"
#include "jobs/cli/item_json.h"
#include "jobs/cli/progress.h"
#include "jobs/cli/publisher_commands.h"
#include "jobs/cli/source_options.h"
#include "jobs/fetch/preview.h"
#include "jobs/ingest/outlet.h"

/* The source that the argument names, if we have it, with the options laid over its own. */
static enum status read_wish(struct cli *cli, struct source_wish *out)
{
    struct source_ref ref = { 0 };
    struct source_change settings;
    struct source_wish wish;
    const bool is_id = span_to_int(span_of(cli->args.items[0]), 1, INT64_MAX, &ref.source_id);
    enum status st = cli_read_source_change(cli, &settings);
    if (st == ST_OK)
        st = cli_read_source_wish(cli, is_id ? NULL : cli->args.items[0], &wish);
    if (st != ST_OK)
        return st;
    wish.spec.timezone = settings.timezone;
    *out = source_wish_apply(&wish, NULL);
    if (!is_id) {
        st = source_find(cli->db, cli->arena, outlet_address(cli->arena, wish.spec.url).key, &ref);
        if (st != ST_OK || wish.spec.recipe.fields[RECIPE_PRESET])
            return st == ST_NOT_FOUND ? ST_OK : st;
    }
    struct source source;
    st = source_get(cli->db, cli->arena, ref.source_id, &source);
    if (st == ST_OK)
        *out = source_wish_apply(&wish, &source);
    return st;
}

static void print_field(const char *name, const char *value)
{
    if (value)
        printf("  %-8s %s\n", name, value);
}

static enum status print_item(const struct cli *cli, const struct item *item)
{
    if (cli->json) {
        struct json_doc doc = item_json(item);
        return cli_print_json(&doc);
    }
    printf("\n%s\n", item->title ? item->title : "(no title)");
    print_field("link", item->url);
    print_field("date", clock_iso(cli->arena, item->published_at));
    print_field("author", item->author);
    print_field("picture", item->image);
    print_field("summary", item->summary);
    return ST_OK;
}

static enum status print_preview(const struct cli *cli, const struct preview *preview)
{
    FILE *notes = cli->json ? stderr : stdout;
    const struct probed *source = &preview->source;
    fprintf(notes, "%s is read as %s%s.\n", url_redact(cli->arena, source->spec.url), source->way,
            source->is_fallback ? "; no feed was found" : "");
    enum status st = ST_OK;
    for (size_t i = 0; st == ST_OK && i < preview->count; i++)
        st = print_item(cli, &preview->items[i]);
    if (!cli->json)
        putchar('\n');
    for (size_t i = 0; i < preview->left_out_count; i++)
        fprintf(notes, "Left out %s: %s\n", preview->left_out[i].url, preview->left_out[i].why);
    if (source->harvest.feed.warning)
        fprintf(notes, "Note: %s.\n", source->harvest.feed.warning);
    if (preview->unread)
        fprintf(notes, "%zu more link%s would be read; --limit reads more.\n", preview->unread,
                plural(preview->unread));
    fprintf(notes, "%zu article%s. Nothing was stored.\n", preview->count, plural(preview->count));
    return st;
}

static void show_progress(void *context, size_t done, size_t total)
{
    progress_show(context, done, total);
}

static enum status preview(struct cli *cli)
{
    struct progress progress = progress_start("Reading links", false);
    struct preview_order order = { .on_request = show_progress, .context = &progress };
    int64_t limit = PREVIEW_REQUESTS;
    enum status st = cli_option_int(cli, "limit", 0, PREVIEW_REQUESTS_MAX, &limit);
    if (st == ST_OK)
        st = read_wish(cli, &order.wish);
    if (st != ST_OK)
        return st;
    if (order.wish.spec.recipe.kind == SOURCE_WEBHOOK)
        return status_fail(ST_INVALID, "a webhook is not fetched; its publisher can try a posting with a dry run");
    order.most_requests = (size_t)limit;

    struct preview result;
    st = preview_source(cli->arena, &cli->settings, &order, &result);
    progress_clear(&progress);
    if (st == ST_OK)
        return print_preview(cli, &result);
    return result.source.blames_recipe ? cli_blame_call(cli, st)
                                       : status_wrap(st, "%s", url_redact(cli->arena, order.wish.spec.url));
}

const struct command command_publisher_preview = {
    .name = "publisher preview",
    .usage = "URL|SOURCE",
    .summary = "Show what an address, or the source with that id, would yield; store nothing",
    .min_args = 1,
    .max_args = 1,
    .needs = NEEDS_DATABASE,
    .run = preview,
    .options = {
        { "limit", "N", "read at most this many links to articles or further pages (default: 20)" },
        RECIPE_OPTIONS,
        SOURCE_OPTIONS,
        OWNER_OPTIONS,
    },
};
