#include <stdio.h>

#include "app/core/file.h"
#include "app/core/url.h"
#include "app/core/utf8.h"
#include "jobs/cli/progress.h"
#include "jobs/cli/publisher_commands.h"
#include "jobs/cli/source_options.h"
#include "jobs/ingest/enrol_list.h"

struct importing {
    struct cli *cli;
    struct progress progress;
    size_t done, added, total;
};

static enum status read_list(struct cli *cli, struct feed_list *out)
{
    const char *path = cli->args.items[0];
    struct source_change defaults;
    struct span bytes;
    enum status st = cli_read_source_change(cli, &defaults);
    if (st == ST_OK)
        st = file_read(cli->arena, path, FEED_LIST_MAX_BYTES, &bytes);
    if (st != ST_OK)
        return st;
    st = feed_list_parse(cli->arena, bytes, cli->settings.site.extra_categories, out);
    if (st != ST_OK)
        return status_wrap(st, "%s", path);
    enrol_list_fill_in(out, &defaults);
    return ST_OK;
}

/* `ref` is NULL in a dry run. */
static enum status print_entry(struct cli *cli, const struct feed_list_entry *entry, const struct source_ref *ref,
                               bool added)
{
    const char *url = url_redact(cli->arena, entry->feed_url);
    if (!cli->json) {
        if (!ref)
            printf("%-6s %-14s %s\n", entry->region ? entry->region : "-", entry->category ? entry->category : "-",
                   url);
        return ST_OK;
    }
    struct json_doc doc = json_start();
    json_put_text(&doc, doc.root, "feed_url", url);
    json_put_text(&doc, doc.root, "title", entry->title);
    json_put_text(&doc, doc.root, "publisher", entry->publisher);
    json_put_text(&doc, doc.root, "site_url", entry->site_url);
    json_put_text(&doc, doc.root, "region", entry->region);
    json_put_text(&doc, doc.root, "category", entry->category);
    json_put_text(&doc, doc.root, "tier", entry->tier);
    json_put_text(&doc, doc.root, "timezone", entry->timezone);
    json_put_text(&doc, doc.root, "kind", source_kind_name(entry->recipe ? entry->recipe->kind : SOURCE_FEED));
    if (ref) {
        json_put_id(&doc, doc.root, "id", ref->publisher_id);
        json_put_id(&doc, doc.root, "source_id", ref->source_id);
        json_put_bool(&doc, doc.root, "added", added);
    }
    return cli_print_json(&doc);
}

static enum status report_entry(void *context, const struct feed_list_entry *entry, struct source_ref ref, bool added)
{
    struct importing *importing = context;
    importing->added += added;
    progress_show(&importing->progress, ++importing->done, importing->total);
    return print_entry(importing->cli, entry, &ref, added);
}

static enum status add_all(struct cli *cli, const struct feed_list *list)
{
    struct importing importing = { cli, progress_start("Importing", false), .total = list->count };
    const enum status st = enrol_list(cli->db, list, report_entry, &importing);
    const size_t added = importing.added;
    progress_clear(&importing.progress);
    if (st == ST_OK && !cli->json)
        printf("Added %zu feed%s; %zu already there, %zu left out.\n", added, plural(added), list->count - added,
               list->problems.count);
    size_t regionless = 0;
    for (size_t i = 0; i < list->count; i++)
        regionless += !list->entries[i].region;
    if (st == ST_OK && !cli->json && added && regionless && !region_is_all(cli->settings.site.region))
        printf("The list gives no region for %zu, and the pages for %s leave out a feed that has none.\n", regionless,
               cli->settings.site.region.code);
    return st;
}

static enum status import(struct cli *cli)
{
    const bool dry_run = cli_option(cli, "dry-run") != NULL;
    struct feed_list list;
    enum status st = cli_load_settings(cli);
    if (st != ST_OK && dry_run && !cli->config) /* they would only name more categories */
        st = settings_defaults(cli->arena, &cli->settings);
    if (st == ST_OK)
        st = read_list(cli, &list);
    if (st != ST_OK)
        return st;
    for (size_t i = 0; i < list.problems.count; i++)
        fprintf(stderr, "%s %s\n", cli->args.items[0],
                utf8_line(cli->arena, span_of(list.problems.items[i]), STATUS_CAUSE_SIZE));

    if (!dry_run) {
        st = cli_open_database(cli, true);
        return st == ST_OK ? add_all(cli, &list) : st;
    }
    for (size_t i = 0; st == ST_OK && i < list.count; i++)
        st = print_entry(cli, &list.entries[i], NULL, false);
    if (!cli->json)
        printf("%zu feed%s, %zu left out. Nothing was added.\n", list.count, plural(list.count), list.problems.count);
    return st;
}

const struct command command_publisher_import = {
    .name = "publisher import",
    .usage = "FILE",
    .summary = "Add the feeds in an OPML, CSV or plain list",
    .min_args = 1,
    .max_args = 1,
    .needs = NEEDS_NOTHING,
    .run = import,
    .options = {
        { "dry-run", NULL, "show what was read, and add nothing" },
        SOURCE_OPTIONS,
    },
};
