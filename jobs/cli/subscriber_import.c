#include <inttypes.h>
#include <stdio.h>

#include "app/core/utf8.h"
#include "app/store/subscriber_bulk.h"
#include "jobs/cli/notify_commands.h"
#include "jobs/cli/progress.h"
#include "jobs/notify/csv_file.h"
#include "jobs/notify/roster.h"

#define PILE_MEMORY (128 * MIB)
#define FULL_PILE (4 * MIB)

enum { ROWS_AT_ONCE = 2000, ROWS_ABOVE_THE_HEADINGS = 20, REMARKS_SHOWN = 20 };

struct import {
    struct cli *cli;
    const char *path;
    struct csv_file file;
    struct roster roster;
    struct progress progress;
    struct arena arena; /* of the pile */
    struct subscriber pile[ROWS_AT_ONCE];
    size_t piled;
    struct import_counts counts;
    int64_t rows, bad, remarks;
};

static void tell(struct import *import, int line, const char *words)
{
    progress_clear(&import->progress);
    fprintf(stderr, "%s line %d: %s\n", import->path, line,
            span_of(utf8_line(&import->arena, span_of(words), STATUS_CAUSE_SIZE)).data);
}

static enum status store_pile(struct import *import)
{
    const enum status st =
        subscriber_import(import->cli->db, &import->arena, import->pile, import->piled, &import->counts);
    import->piled = 0;
    arena_reset(&import->arena);
    const size_t size = import->file.size > import->file.bytes_read ? import->file.size : import->file.bytes_read;
    progress_show(&import->progress, (import->file.bytes_read - import->file.csv.rest.len / 2) / KIB, size / KIB);
    return st;
}

static enum status take_row(struct import *import, const struct csv_row *row)
{
    const char *remark = NULL;
    const enum status st = roster_read_row(&import->roster, &import->arena, row, &import->pile[import->piled], &remark);
    if (st == ST_OK) {
        import->piled++;
        import->rows++;
        if (remark && import->remarks++ < REMARKS_SHOWN)
            tell(import, row->line, remark);
    } else if (st != ST_INVALID) {
        return st;
    } else if (!roster_is_headings(&import->roster, &import->arena, row)) {
        import->bad++;
        tell(import, row->line, status_cause(st));
    }
    return import->piled == ROWS_AT_ONCE || import->arena.used > FULL_PILE ? store_pile(import) : ST_OK;
}

static enum status find_headings(struct import *import, struct csv_row *row)
{
    const char *heading = cli_option(import->cli, "email-column");
    enum status st = ST_OK;
    for (int i = 0; i <= ROWS_ABOVE_THE_HEADINGS && (st = csv_file_next(&import->file, row)) == ST_OK; i++) {
        st = roster_read_headings(&import->roster, row, heading);
        if (st != ST_NOT_FOUND)
            return st == ST_OK ? ST_OK : status_wrap(st, "line %d", row->line);
        if (!i && !heading && roster_take_as_list(&import->roster, row))
            return take_row(import, row);
    }
    if (st != ST_OK && st != ST_NOT_FOUND)
        return st;
    return status_fail(ST_INVALID,
                       "no column has the heading \"%s\"; add a first row of headings, or name the column "
                       "with --email-column",
                       heading ? heading : "email");
}

static enum status read_file(struct import *import)
{
    struct csv_row row;
    enum status st = csv_file_open(import->path, &import->file);
    if (st == ST_OK)
        st = find_headings(import, &row);
    while (st == ST_OK && (st = csv_file_next(&import->file, &row)) == ST_OK)
        st = take_row(import, &row);
    if (st == ST_NOT_FOUND)
        return store_pile(import);
    if (import->rows > (int64_t)import->piled)
        return status_wrap(st, "%s, of which %" PRId64 " rows are imported (it is safe to import it again)",
                           import->path, import->rows - (int64_t)import->piled);
    return status_wrap(st, "%s", import->path);
}

static enum status print_counts(const struct import *import)
{
    const struct import_counts *counts = &import->counts;
    const int64_t unchanged = import->rows - counts->added - counts->updated - counts->kept_out;
    if (import->remarks > REMARKS_SHOWN)
        fprintf(stderr, "%s: %" PRId64 " more rows have such remarks\n", import->path, import->remarks - REMARKS_SHOWN);
    if (!import->cli->json) {
        printf("Added %" PRId64 " subscriber%s. %" PRId64 " updated, %" PRId64 " there already, %" PRId64
               " kept out because they have left, %" PRId64 " bad row%s.\n",
               counts->added, plural((size_t)counts->added), counts->updated, unchanged, counts->kept_out, import->bad,
               plural((size_t)import->bad));
        return ST_OK;
    }
    struct json_doc doc = json_start();
    json_put_int(&doc, doc.root, "added", counts->added);
    json_put_int(&doc, doc.root, "updated", counts->updated);
    json_put_int(&doc, doc.root, "unchanged", unchanged);
    json_put_int(&doc, doc.root, "kept_out", counts->kept_out);
    json_put_int(&doc, doc.root, "bad", import->bad);
    return cli_print_json(&doc);
}

static const char *where_they_agreed(const struct cli *cli)
{
    const char *path = cli->args.items[0];
    const char *name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    const char *given = cli_option(cli, "agreed-via");
    return utf8_line(cli->arena, span_of(given ? given : arena_printf(cli->arena, "import of %s", name)),
                     FIELD_VALUE_MAX);
}

static enum status run_import(struct cli *cli)
{
    struct import *import = arena_alloc(cli->arena, sizeof *import);
    if (!import)
        return arena_status(cli->arena);
    import->cli = cli;
    import->path = cli->args.items[0];
    import->arena = arena_make(PILE_MEMORY);
    import->progress = progress_start("Importing, in KB", false);
    import->roster.db = cli->db;
    import->roster.settings = &cli->settings;
    import->roster.arena = cli->arena;
    import->roster.agreed_via = where_they_agreed(cli);
    enum status st = read_file(import);
    progress_clear(&import->progress);
    csv_file_close(&import->file);
    arena_free(&import->arena);
    if (st == ST_OK)
        st = print_counts(import);
    if (st == ST_OK && import->bad && !import->rows)
        return status_fail(ST_INVALID, "%s has no row that can be imported", import->path);
    return st;
}

const struct command command_subscriber_import = {
    .name = "subscriber import",
    .usage = "FILE.csv",
    .summary = "Add people who have already agreed: a column email, and any others as fields",
    .min_args = 1,
    .max_args = 1,
    .needs = NEEDS_DATABASE,
    .run = run_import,
    .options = { { "email-column", "HEADING", "the column of addresses, if it has another heading" },
                 { "agreed-via", "TEXT", "where they agreed, for the record; the file's name unless told" } },
};
