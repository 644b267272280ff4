#include "jobs/upkeep/restore.h"

#include <inttypes.h>
#include <stdio.h>

#include "app/core/utf8.h"
#include "jobs/cli/commands.h"

static const char *shown(struct arena *arena, const char *text)
{
    return span_of(utf8_line(arena, span_of(text), 2 * STATUS_CAUSE_SIZE)).data;
}

/* `totals` is NULL if the backup was only checked. */
static enum status report(const struct cli *cli, const struct manifest *manifest, const struct restore_totals *totals)
{
    if (cli->json) {
        struct json_doc doc = json_start();
        json_put_bool(&doc, doc.root, "restored", totals != NULL);
        json_put_text(&doc, doc.root, "site_url", manifest->site_url);
        json_put_time(&doc, doc.root, "made_at", manifest->made_at);
        json_put_text(&doc, doc.root, "release", manifest->release);
        if (totals) {
            json_put_int(&doc, doc.root, "rows", totals->rows);
            json_put_int(&doc, doc.root, "picture_files", totals->picture_files);
            json_put_texts(&doc, doc.root, "notes", totals->notes);
        }
        return cli_print_json(&doc);
    }
    printf("%s %s as it was at %s, under Tidings %s", totals ? "Restored" : "A whole backup of",
           shown(cli->arena, manifest->site_url), shown(cli->arena, clock_iso(cli->arena, manifest->made_at)),
           shown(cli->arena, manifest->release));
    if (totals)
        printf(": %" PRId64 " rows and %" PRId64 " picture files", totals->rows, totals->picture_files);
    puts(".");
    for (size_t i = 0; totals && i < totals->notes.count; i++)
        puts(shown(cli->arena, totals->notes.items[i]));
    return ST_OK;
}

static enum status restore(struct cli *cli)
{
    const bool check_only = cli_option(cli, "check") != NULL;
    enum status st = check_only ? ST_OK : settings_load(cli->arena, cli->config, &cli->settings);
    if (st != ST_OK)
        return st;
    struct archive archive;
    struct manifest manifest;
    struct restore_totals totals;
    const struct restore_order order = {
        &cli->settings, &archive, &manifest, cli_option(cli, "force") != NULL, !cli_option(cli, "no-likes"),
    };
    st = archive_open(cli->args.items[0], &archive);
    if (st == ST_OK)
        st = manifest_read(&archive, cli->arena, &manifest);
    if (st == ST_OK && !check_only)
        st = restore_run(cli->arena, &order, &totals);
    archive_close(&archive);
    return st == ST_OK ? report(cli, &manifest, check_only ? NULL : &totals) : st;
}

const struct command command_restore = {
    .name = "restore",
    .usage = "FILE",
    .summary = "Put a backup in the place of this site",
    .min_args = 1,
    .max_args = 1,
    .needs = NEEDS_NOTHING,
    .run = restore,
    .options = {
        { "check", NULL, "only say whether the backup is whole, and of what; this needs no settings" },
        { "force", NULL, "replace a site that has data" },
        { "no-likes", NULL, "leave the Like service's data as it is" },
    },
};
