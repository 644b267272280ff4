#include "jobs/upkeep/backup.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "jobs/cli/commands.h"

#define DATED_NAME "tidings-%Y%m%d-%H%M%S.tar"
#define DATED_PATTERN "tidings-2[0-9][0-9][0-9][01][0-9][0-3][0-9]-[0-2][0-9][0-5][0-9][0-6][0-9].tar"

static bool is_folder(const char *path)
{
    struct stat file;
    return span_ends_fold(span_of(path), "/") || (stat(path, &file) == 0 && S_ISDIR(file.st_mode));
}

static const char *dated_path(struct arena *arena, const char *folder, unix_time now)
{
    struct tm parts;
    char name[64];
    strftime(name, sizeof name, DATED_NAME, gmtime_r(&(time_t){ (time_t)now }, &parts));
    return arena_printf(arena, "%s%s%s", folder, span_ends_fold(span_of(folder), "/") ? "" : "/", name);
}

static int is_dated(const struct dirent *entry)
{
    return fnmatch(DATED_PATTERN, entry->d_name, 0) == 0;
}

/* Never the one just made, whatever the clock says. */
static enum status remove_oldest(struct arena *arena, const char *folder, const char *made, int64_t keep)
{
    struct dirent **entries = NULL;
    const int count = scandir(folder, &entries, is_dated, alphasort);
    enum status st = count < 0 ? status_fail(ST_FAILED, "cannot read %s: %s", folder, strerror(errno)) : ST_OK;
    for (int i = 0; i < count; i++) {
        const char *path = arena_printf(arena, "%s/%s", folder, entries[i]->d_name);
        if (path && i < count - keep && !span_ends_fold(span_of(made), entries[i]->d_name) && unlink(path) != 0)
            st = status_fail(ST_FAILED, "the backup is made, but cannot remove %s: %s", path, strerror(errno));
        free(entries[i]);
    }
    free(entries);
    return st;
}

static enum status report(const struct cli *cli, const char *path, const struct backup_totals *totals)
{
    if (cli->json) {
        struct json_doc doc = json_start();
        json_put_text(&doc, doc.root, "file", path);
        json_put_int(&doc, doc.root, "bytes", totals->bytes);
        json_put_int(&doc, doc.root, "rows", totals->rows);
        json_put_int(&doc, doc.root, "picture_files", totals->picture_files);
        json_put_bool(&doc, doc.root, "likes", totals->manifest.likes_version > 0);
        json_put_bool(&doc, doc.root, "pictures", totals->manifest.has_pictures);
        return cli_print_json(&doc);
    }
    printf("Wrote %s, %.1f MB: %" PRId64 " rows of news%s, %" PRId64 " picture files, and the secrets.\n", path,
           (double)totals->bytes / (double)MIB, totals->rows, totals->manifest.likes_version ? " and likes" : "",
           totals->picture_files);
    if (cli->settings.s3.url)
        puts("The pictures are in S3, and so not in the backup.");
    return ST_OK;
}

static enum status backup(struct cli *cli)
{
    const char *given = cli->args.items[0];
    if (cli_option(cli, "keep") && !text_equal(given, "-") && mkdir(given, 0700) != 0 && errno != EEXIST)
        return status_fail(ST_FAILED, "cannot make the folder %s: %s", given, strerror(errno));
    const bool in_folder = is_folder(given);
    const unix_time now = clock_now();
    const struct backup_order order = {
        .settings = &cli->settings,
        .path = in_folder ? dated_path(cli->arena, given, now) : given,
        .made_at = now,
        .replace = cli_option(cli, "force") != NULL,
        .with_pictures = !cli_option(cli, "no-pictures"),
    };
    int64_t keep = 0;
    enum status st = order.path ? cli_option_int(cli, "keep", 1, 100000, &keep) : ST_NO_MEMORY;
    if (st == ST_OK && keep && !in_folder)
        return cli_blame_call(cli, status_fail(ST_INVALID, "--keep needs a folder, and %s is none", given));
    struct backup_totals totals;
    if (st == ST_OK)
        st = settings_load(cli->arena, cli->config, &cli->settings);
    if (st == ST_OK)
        st = backup_make(cli->arena, &order, &totals);
    if (st == ST_OK && keep)
        st = remove_oldest(cli->arena, given, order.path, keep);
    return st == ST_OK && !cli_option(cli, "quiet") && !text_equal(given, "-") ? report(cli, order.path, &totals) : st;
}

/* It reads the settings itself, so that root does not come to own the log. */
const struct command command_backup = {
    .name = "backup",
    .usage = "FILE|FOLDER|-",
    .summary = "Save both databases, the pictures and the secrets in one file, while the site runs",
    .min_args = 1,
    .max_args = 1,
    .needs = NEEDS_NOTHING,
    .run = backup,
    .options = {
        { "keep", "N", "then remove all but the newest N backups in FOLDER" },
        { "no-pictures", NULL, "leave the pictures out; a restore fetches those that it lacks again" },
        { "force", NULL, "replace FILE if it is there" },
        { "quiet", NULL, "print nothing unless it fails" },
    },
};
