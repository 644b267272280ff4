#include "jobs/cli/likes.h"

#include <inttypes.h>
#include <stdio.h>

#include "app/store/like_site.h"
#include "app/store/like_upkeep.h"
#include "app/store/schema.h"
#include "jobs/cli/commands.h"

enum { CONNECT_TIMEOUT_MS = 10000 };

static enum status connect_to(const char *url, struct db **out)
{
    if (!url)
        return status_fail(ST_INVALID,
                           "likes.database is not set; name the settings file with --config or TIDINGS_CONF");
    const struct db_options options = { url, "tidings", .likes = true, .connect_timeout_ms = CONNECT_TIMEOUT_MS };
    const enum status st = db_create(&options, out);
    return st == ST_OK ? like_upkeep_begin(*out) : st;
}

enum status likes_connect(struct cli *cli, const char *url, struct db **out)
{
    const enum status st = connect_to(url, out);
    return st == ST_OK ? schema_check_likes(*out, cli->arena) : st;
}

enum status likes_open(struct cli *cli)
{
    return likes_connect(cli, cli->settings.likes.database_url, &cli->db);
}

enum status likes_option_time(struct cli *cli, const char *name, unix_time *out)
{
    const struct span text = span_of(cli_option(cli, name));
    *out = TIME_NONE;
    if (!cli_option(cli, name) || clock_read_iso(text, out))
        return ST_OK;
    const int64_t unit = span_ends_fold(text, "m") ? MINUTE : span_ends_fold(text, "h") ? HOUR : DAY;
    int64_t count = 0;
    if ((unit == DAY && !span_ends_fold(text, "d")) ||
        !span_to_int((struct span){ text.data, text.len - 1 }, 0, 100000, &count))
        return cli_blame_call(cli, status_fail(ST_INVALID,
                                               "--%s takes a time such as 2026-12-25T09:30:00Z, or an age such as 30m, "
                                               "36h or 7d, not \"%s\"",
                                               name, text.data));
    *out = clock_now() - count * unit;
    return ST_OK;
}

static enum status migrate(struct cli *cli)
{
    struct schema_change change;
    enum status st = connect_to(cli->settings.likes.database_url, &cli->db);
    if (st == ST_OK)
        st = schema_migrate_likes(cli->db, cli->arena, &change);
    if (st == ST_OK)
        st = like_site_settle(cli->db, cli->arena, cli->settings.likes.site);
    if (st != ST_OK)
        return st;
    if (!cli->json) {
        printf("The likes of site %s are %s at version %d.\n", cli->settings.likes.site,
               change.from == change.to ? "up to date," : "now", change.to);
        return ST_OK;
    }
    struct json_doc doc = json_start();
    json_put_text(&doc, doc.root, "site", cli->settings.likes.site);
    json_put_int(&doc, doc.root, "from", change.from);
    json_put_int(&doc, doc.root, "to", change.to);
    return cli_print_json(&doc);
}

static enum status print_status_json(const struct like_totals *totals, struct like_peers peers)
{
    struct json_doc doc = json_start();
    json_put_text(&doc, doc.root, "site", totals->site);
    json_put_int(&doc, doc.root, "likes", totals->likes);
    json_put_int(&doc, doc.root, "entities", totals->entities);
    json_put_int(&doc, doc.root, "partners", totals->partners);
    struct json_object *list = json_put_array(&doc, doc.root, "peers");
    for (const struct like_peer *peer = peers.items; peer < peers.items + peers.count; peer++) {
        struct json_object *object = json_put_object(&doc, list, NULL);
        json_put_text(&doc, object, "name", peer->name);
        json_put_text(&doc, object, "receiving", peer->receiving);
        json_put_text(&doc, object, "sending", peer->sending);
        json_put_int(&doc, object, "lag_seconds", (int64_t)peer->lag_seconds);
        json_put_int(&doc, object, "lag_bytes", peer->lag_bytes);
        json_put_int(&doc, object, "kept_bytes", peer->kept_bytes);
    }
    return cli_print_json(&doc);
}

static const char *advice_for(const struct like_peer *peer)
{
    if (text_equal(peer->sending, "lost"))
        return " (it was away too long; run there: tidings likes link --afresh)";
    if (text_equal(peer->sending, "none"))
        return " (run there: tidings likes link)";
    if (text_equal(peer->receiving, "none"))
        return " (run here: tidings likes link)";
    return text_equal(peer->receiving, "down") ? " (PostgreSQL's log says why)" : "";
}

static enum status status(struct cli *cli)
{
    struct like_totals totals;
    struct like_peers peers;
    enum status st = likes_open(cli);
    if (st == ST_OK)
        st = like_totals_load(cli->db, cli->arena, &totals);
    if (st == ST_OK)
        st = like_peers_load(cli->db, cli->arena, &peers);
    if (st != ST_OK || cli->json)
        return st == ST_OK ? print_status_json(&totals, peers) : st;
    printf("Site      %s\nLikes     %" PRId64 ", of %" PRId64 " address%s\nPartners  %" PRId64 "\n",
           totals.site ? totals.site : "not named (run: tidings likes migrate)", totals.likes, totals.entities,
           totals.entities == 1 ? "" : "es", totals.partners);
    for (const struct like_peer *peer = peers.items; peer < peers.items + peers.count; peer++)
        printf("Peer      %s: receiving %s, sending %s, %.0f s behind, %" PRId64 " MB kept for it%s\n", peer->name,
               peer->receiving, peer->sending, peer->lag_seconds, peer->kept_bytes / (int64_t)MIB, advice_for(peer));
    return ST_OK;
}

static const struct command command_likes_migrate = {
    .name = "likes migrate",
    .usage = "",
    .summary = "Create or upgrade the Like service's database",
    .needs = NEEDS_SETTINGS,
    .run = migrate,
};

static const struct command command_likes_status = {
    .name = "likes status",
    .usage = "",
    .summary = "Show the number of likes, and how the links to other sites are doing",
    .needs = NEEDS_SETTINGS,
    .run = status,
};

const struct command *const like_commands[] = {
    &command_likes_migrate, &command_likes_status, &command_likes_partner, &command_likes_top,
    &command_likes_voters,  &command_likes_void,   &command_likes_erase,   &command_likes_rebuild,
    &command_likes_link,    &command_likes_unlink, &command_likes_sync,    NULL,
};
