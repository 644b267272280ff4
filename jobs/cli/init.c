#include <stdio.h>

#include "jobs/cli/commands.h"
#include "jobs/upkeep/settings_text.h"
#include "jobs/upkeep/setup.h"

static enum status print_json(struct arena *arena, const struct setup *setup)
{
    struct json_doc doc = json_start();
    json_put_text(&doc, doc.root, "config", setup->settings.path);
    json_put_bool(&doc, doc.root, "wrote_settings", setup->wrote_settings);
    json_put_int(&doc, doc.root, "news_version", setup->news.to);
    json_put_int(&doc, doc.root, "likes_version", setup->likes.to);
    json_put_text(&doc, doc.root, "console", arena_printf(arena, "%s/admin", setup->settings.site.url));
    json_put_text(&doc, doc.root, "account", setup->password ? SETUP_ACCOUNT : NULL);
    json_put_text(&doc, doc.root, "password", setup->password);
    return cli_print_json(&doc);
}

static void print_schema(const char *label, struct schema_change change)
{
    if (change.from == change.to)
        printf("%-9s up to date, at version %d\n", label, change.to);
    else if (change.from)
        printf("%-9s upgraded from version %d to %d\n", label, change.from, change.to);
    else
        printf("%-9s created, at version %d\n", label, change.to);
}

static void print_text(const struct setup *setup)
{
    const struct settings *settings = &setup->settings;
    printf("Settings  %s, %s\n", settings->path, setup->wrote_settings ? "written" : "kept as it was");
    print_schema("Database", setup->news);
    if (settings->likes.database_url)
        print_schema("Likes", setup->likes);
    printf("Pictures  %s\nConsole   %s/admin\n", settings->s3.url ? settings->s3.url : settings->pictures.folder,
           settings->site.url);
    if (setup->password)
        printf("Account   " SETUP_ACCOUNT "\nPassword  %s\n\nKeep the password: it is not shown again.\n",
               setup->password);
    else
        puts("\nThe console has an account already. For a new password: tidings account password NAME");
    if (!text_equal(settings->path, SETTINGS_SYSTEM_FILE))
        printf("Every program needs TIDINGS_CONF=%s\n", settings->path);
    puts("Once the web server and the jobs are running, check it all with: tidings doctor");
}

static enum status init(struct cli *cli)
{
    const struct setup_wishes wishes = {
        .config = cli->config,
        .url = cli_option(cli, "url"),
        .database = cli_option(cli, "database"),
        .likes_database = cli_option(cli, "likes-database"),
        .data = cli_option(cli, "data"),
        .user = cli_option(cli, "user"),
        .no_likes = cli_option(cli, "no-likes") != NULL,
    };
    struct setup setup;
    const enum status st = setup_run(cli->arena, &wishes, &setup);
    if (st != ST_OK)
        return st == ST_INVALID ? cli_blame_call(cli, st) : st;
    if (cli->json)
        return print_json(cli->arena, &setup);
    print_text(&setup);
    return ST_OK;
}

const struct command command_init = {
    .name = "init",
    .usage = "",
    .summary = "Make a site's settings, folders, schemas and first account, where they are missing",
    .needs = NEEDS_NOTHING,
    .run = init,
    .options = {
        { "url", "URL", "the site's public address, sub-path included" },
        { "database", "CONNINFO", "a PostgreSQL database: postgresql://user:password@host/name, or dbname=name" },
        { "likes-database", "CONNINFO", "another, for the Like service (default: the same)" },
        { "no-likes", NULL, "leave the Like service out" },
        { "data", "DIR", "where pictures/ goes (default: beside the settings; for /etc/tidings, /var/lib/tidings)" },
        { "user", "NAME", "as root: whom the site runs as (default: tidings, for /etc/tidings/tidings.conf)" },
    },
};
