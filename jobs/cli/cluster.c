#include <inttypes.h>
#include <stdio.h>

#include "app/core/crypto.h"
#include "app/core/file.h"
#include "jobs/cli/commands.h"
#include "jobs/cli/progress.h"

#include "jobs/parse/tsv.h"
#include "jobs/rank/cluster.h"
#include "jobs/topics/language_guess.h"

#define LARGEST_FILE (256 * MIB)
#define MEMORY_MAX (8 * LARGEST_FILE)

enum { PUBLISHED, PUBLISHER, TITLE, SUMMARY };
enum { ROWS_FOR_LANGUAGE = 1000 };

static const struct tsv_column columns[] = {
    [PUBLISHED] = { "published", true },
    [PUBLISHER] = { "publisher", false },
    [TITLE] = { "title", true },
    [SUMMARY] = { "summary", false },
};

/* Its id is its number among the rows. A row that names no publisher has one of its own. */
static enum status read_article(const struct tsv_row *row, int64_t id, const char *likely, struct article_text *out)
{
    const struct span publisher = span_trim(row->cells[PUBLISHER]);
    *out = (struct article_text){
        .id = id,
        .publisher = publisher.len ? (int64_t)(hash_quick(publisher, 0) >> 1 | 1) : -id,
        .language = language_guess(row->cells[TITLE], row->cells[SUMMARY], likely),
        .title = row->cells[TITLE],
        .summary = row->cells[SUMMARY],
    };
    const struct span published = span_trim(row->cells[PUBLISHED]);
    if (!clock_read_iso(published, &out->published_at))
        return status_fail(ST_INVALID, "line %d: published is \"%.*s\", not a time such as 2026-12-25T09:30:00Z",
                           row->line, SPAN_ARG(published));
    return ST_OK;
}

static enum status cluster_rows(const struct tsv_table *table, int64_t window, struct merge_list *merges)
{
    struct language_poll poll = { 0 };
    for (const struct tsv_row *row = table->rows; row < table->rows + table->count && poll.total < ROWS_FOR_LANGUAGE;
         row++)
        language_poll_add(&poll, language_guess(row->cells[TITLE], row->cells[SUMMARY], NULL));
    struct clusterer *clusterer = clusterer_create(window);
    struct progress progress = progress_start("Clustering", true);
    enum status st = clusterer ? ST_OK : ST_NO_MEMORY;
    for (size_t i = 0; st == ST_OK && i < table->count; i++) {
        struct article_text article;
        st = read_article(&table->rows[i], (int64_t)i + 1, language_poll_winner(&poll), &article);
        if (st == ST_OK)
            st = clusterer_advance(clusterer, article.published_at);
        if (st == ST_OK)
            st = clusterer_add(clusterer, &article, merges);
        progress_show(&progress, i, table->count);
    }
    progress_clear(&progress);
    clusterer_free(clusterer);
    return st;
}

static enum status print_story(const struct cli *cli, int64_t id)
{
    if (!cli->json) {
        printf("%" PRId64 "\n", id);
        return ST_OK;
    }
    struct json_doc doc = json_start();
    json_put_id(&doc, doc.root, "story_id", id);
    return cli_print_json(&doc);
}

static enum status cluster_file(struct cli *cli, struct arena *arena)
{
    struct span bytes;
    struct tsv_table table = { 0 };
    struct merge_list merges = { .arena = arena };
    struct settings defaults;
    enum status st = settings_defaults(arena, &defaults);
    if (st == ST_OK)
        st = file_read(arena, cli->args.count ? cli->args.items[0] : "-", LARGEST_FILE, &bytes);
    if (st == ST_OK)
        st = tsv_read(arena, bytes, columns, COUNT_OF(columns), &table);
    if (st == ST_OK)
        st = cluster_rows(&table, defaults.rank.story_days * DAY, &merges);
    merge_list_settle(&merges);
    for (int64_t id = 1; st == ST_OK && id <= (int64_t)table.count; id++)
        st = print_story(cli, merge_list_outcome(&merges, id));
    return st;
}

static enum status cluster(struct cli *cli)
{
    struct arena arena = arena_make(MEMORY_MAX);
    const enum status st = cluster_file(cli, &arena);
    arena_free(&arena);
    return st;
}

const struct command command_cluster = {
    .name = "cluster",
    .usage = "[FILE.tsv]",
    .summary = "Print the story of each row of a table (published, publisher, title, summary) that is in time order",
    .max_args = 1,
    .run = cluster,
};
