#include <stdio.h>

#include "app/core/file.h"
#include "app/core/url.h"
#include "app/core/utf8.h"
#include "jobs/cli/progress.h"
#include "jobs/cli/publisher_commands.h"
#include "jobs/cli/source_options.h"
#include "jobs/ingest/enrol.h"
#include "jobs/parse/feed_list.h"

enum { FEEDS_PER_TRANSACTION = 250 };

struct chunk {
    struct db *db;
    struct arena arena;
    const struct feed_list_entry *entries;
    size_t count;
    struct source_ref refs[FEEDS_PER_TRANSACTION];
    bool added[FEEDS_PER_TRANSACTION];
};

static void fill_in(const char **value, const char *fallback)
{
    if (!*value && !text_is_empty(fallback))
        *value = fallback;
}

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
    for (size_t i = 0; i < out->count; i++) {
        fill_in(&out->entries[i].region, defaults.region);
        fill_in(&out->entries[i].category, defaults.category);
        fill_in(&out->entries[i].tier, defaults.tier);
        fill_in(&out->entries[i].timezone, defaults.timezone);
    }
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

static enum status enrol_chunk(void *context)
{
    struct chunk *chunk = context;
    enum status st = ST_OK;
    for (size_t i = 0; st == ST_OK && i < chunk->count; i++) {
        const struct feed_list_entry *entry = &chunk->entries[i];
        const struct enrolment enrolment = {
            .feed_url = entry->feed_url,
            .home_url = entry->site_url,
            .title = entry->title,
            .publisher_name = entry->publisher,
            .settings = { entry->region, entry->category, entry->timezone, entry->tier, NULL },
            .recipe = entry->recipe ? *entry->recipe : (struct recipe){ 0 },
        };
        arena_reset(&chunk->arena);
        st = enrol_source(chunk->db, &chunk->arena, &enrolment, &chunk->refs[i], &chunk->added[i]);
    }
    return st;
}

static enum status add_all(struct cli *cli, const struct feed_list *list)
{
    struct chunk chunk = { .db = cli->db, .arena = arena_make(MIB) };
    struct progress progress = progress_start("Importing", false);
    size_t added = 0;
    enum status st = ST_OK;
    for (size_t done = 0; st == ST_OK && done < list->count; done += chunk.count) {
        progress_show(&progress, done, list->count);
        chunk.entries = list->entries + done;
        chunk.count = list->count - done < FEEDS_PER_TRANSACTION ? list->count - done : FEEDS_PER_TRANSACTION;
        st = db_transaction(cli->db, enrol_chunk, &chunk);
        if (st != ST_OK)
            st = status_wrap(st, "stopped after %zu feeds; importing the file again adds the rest", done);
        for (size_t i = 0; st == ST_OK && i < chunk.count; i++) {
            added += chunk.added[i];
            st = print_entry(cli, &chunk.entries[i], &chunk.refs[i], chunk.added[i]);
        }
    }
    progress_clear(&progress);
    arena_free(&chunk.arena);
    if (st == ST_OK && !cli->json)
        printf("Added %zu feed%s; %zu already there, %zu left out.\n", added, plural(added), list->count - added,
               list->problems.count);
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
