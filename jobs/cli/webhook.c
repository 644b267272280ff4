/* `tidings publisher secret` */
#include <inttypes.h>
#include <stdio.h>

#include "app/store/webhook.h"
#include "jobs/cli/commands.h"
#include "jobs/cli/source_options.h"

/* `access` is NULL once revoked. Only the secret goes to standard output, for $(...). */
static enum status show(struct cli *cli, int64_t publisher_id, const struct webhook_access *access)
{
    const char *url =
        arena_printf(cli->arena, "%s" WEBHOOK_PATH "?publisher=%" PRId64, cli->settings.site.url, publisher_id);
    if (cli->json) {
        struct json_doc doc = json_start();
        json_put_id(&doc, doc.root, "id", publisher_id);
        json_put_text(&doc, doc.root, "secret", access ? access->secrets.items[0] : NULL);
        json_put_text(&doc, doc.root, "webhook_url", url);
        json_put_time(&doc, doc.root, "previous_valid_until", access ? access->overlap_until : TIME_NONE);
        return cli_print_json(&doc);
    }
    puts(access ? access->secrets.items[0] : "Its webhook now refuses every request.");
    const char *until = access ? clock_iso(cli->arena, access->overlap_until) : NULL;
    if (until)
        fprintf(stderr, "The secret before it works until %s.\n", until);
    return ST_OK;
}

static enum status secret(struct cli *cli)
{
    const bool rotate = cli_option(cli, "rotate") != NULL;
    const bool revoke = cli_option(cli, "revoke") != NULL;
    if ((rotate && revoke) || (!rotate && cli_option(cli, "overlap")))
        return cli_blame_call(cli, status_fail(ST_INVALID, "--overlap goes with --rotate, and --revoke with neither"));
    int64_t hours = WEBHOOK_USUAL_OVERLAP / HOUR;
    struct source_ref ref;
    enum status st = cli_option_int(cli, "overlap", 0, 90 * DAY / HOUR, &hours);
    if (st == ST_OK)
        st = cli_find_sources(cli, cli->args.items[0], NULL, &ref);
    if (st != ST_OK)
        return st;

    struct webhook_access access;
    if (revoke)
        st = webhook_revoke(cli->db, cli->arena, ref.publisher_id);
    else if (rotate)
        st = webhook_rotate(cli->db, cli->arena, ref.publisher_id, hours * HOUR, &access);
    else
        st = webhook_issue(cli->db, cli->arena, ref.publisher_id, &access);
    return st == ST_OK ? show(cli, ref.publisher_id, revoke ? NULL : &access) : st;
}

static const struct command command_publisher_secret = {
    .name = "publisher secret",
    .usage = "ID",
    .summary = "Print a publisher's webhook secret, making one if need be",
    .min_args = 1,
    .max_args = 1,
    .needs = NEEDS_DATABASE,
    .run = secret,
    .options = {
        { "rotate", NULL, "make a new one" },
        { "overlap", "HOURS", "for which the old one still works (default: 24)" },
        { "revoke", NULL, "end all of them now" },
    },
};

const struct command *const intake_commands[] = { &command_publisher_secret, NULL };
