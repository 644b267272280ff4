/* `tidings likes link` and `unlink`. Each site runs them for itself: a link carries votes one way. */
#include <stdio.h>

#include "app/store/like_site.h"
#include "jobs/cli/likes.h"
#include "jobs/cli/progress.h"

/* clang-format off */
#define OPTION_ADMIN { "admin", "URL", "this site's likes database as a superuser (likes.database)" }
/* clang-format on */

enum { SITES_MAX = 16, LOOK_EVERY_MS = 50, START_TIMEOUT_MS = 20000, MOST_FAILED_COPIES = 5 };

static enum status open_as_admin(struct cli *cli, struct like_site *home)
{
    const char *admin = cli_option(cli, "admin");
    enum status st = likes_connect(cli, admin ? admin : cli->settings.likes.database_url, &cli->db);
    if (st == ST_OK)
        st = like_site_load(cli->db, cli->arena, NULL, home);
    if (st == ST_OK && !home->is_superuser)
        return status_fail(ST_DENIED, "PostgreSQL lets only a superuser change a subscription; connect as one with "
                                      "--admin URL");
    if (st == ST_OK && !text_equal(home->name, cli->settings.likes.site))
        return status_fail(ST_FAILED,
                           "likes.site is %s, but the database is that of %s; to rename it, run: tidings "
                           "likes migrate",
                           cli->settings.likes.site, home->name);
    return st;
}

static enum status print_outcome(const struct cli *cli, const char *peer, const char *outcome, const char *words)
{
    if (!cli->json) {
        printf("%s: %s\n", peer, words);
        return ST_OK;
    }
    struct json_doc doc = json_start();
    json_put_text(&doc, doc.root, "peer", peer);
    json_put_text(&doc, doc.root, "outcome", outcome);
    return cli_print_json(&doc);
}

/* One copy at a time: two at once could deadlock over a voter whom both sites know. */
static enum status await_copy(struct cli *cli, const char *name)
{
    struct progress progress = progress_start(arena_printf(cli->arena, "Tables copied from %s", name), false);
    struct arena arena = arena_make(MIB);
    enum status st = ST_OK;
    int64_t failed_before = -1;
    for (int64_t alive_ms = clock_ms(); st == ST_OK; clock_sleep_ms(LOOK_EVERY_MS)) {
        struct like_peers peers;
        arena_reset(&arena);
        st = like_peers_load(cli->db, &arena, &peers);
        struct like_peer peer = { 0 };
        for (size_t i = 0; i < peers.count; i++)
            peer = text_equal(peers.items[i].name, name) ? peers.items[i] : peer;
        if (text_equal(peer.receiving, "up"))
            break;
        alive_ms = text_equal(peer.receiving, "copying") ? clock_ms() : alive_ms;
        if (st == ST_OK && clock_ms() - alive_ms > START_TIMEOUT_MS)
            st =
                status_fail(ST_FAILED, "%s is linked, but nothing comes from it; PostgreSQL's log here says why", name);
        failed_before = failed_before < 0 ? peer.failed_copies : failed_before;
        if (st == ST_OK && peer.failed_copies - failed_before >= MOST_FAILED_COPIES)
            st = status_fail(
                ST_FAILED,
                "the copy from %s keeps failing; PostgreSQL's log here says why, and --afresh starts it anew", name);
        progress_show(&progress, (size_t)peer.tables_copied, (size_t)peer.tables);
    }
    progress_clear(&progress);
    arena_free(&arena);
    return st;
}

static enum status subscribe(struct cli *cli, struct db *remote, const struct like_site *peer, const char *url)
{
    struct like_site home;
    enum status st = like_site_load(cli->db, cli->arena, peer->name, &home);
    if (st != ST_OK)
        return st;
    const bool afresh = cli_option(cli, "afresh") != NULL;
    if (home.subscribes && !peer->keeps_changes && !afresh)
        return status_fail(ST_FAILED,
                           "%s no longer has the changes that we missed. If it still has its votes, copy them again "
                           "with --afresh; if it has lost them, keep our copy first with: tidings likes unlink %s",
                           peer->name, peer->name);
    if (afresh)
        st = like_site_unsubscribe(cli->db, cli->arena, peer->name);
    if (st == ST_OK && (afresh || !home.subscribes))
        st = like_site_keep_for(remote, cli->arena, peer->name, home.name);
    if (st == ST_OK)
        st = like_site_subscribe(cli->db, cli->arena, peer->name, url);
    return st == ST_OK ? await_copy(cli, peer->name) : st;
}

static enum status link_one(struct cli *cli, const struct like_site *home, const char *url)
{
    struct db *remote = NULL;
    struct like_site peer = { 0 };
    enum status st = likes_connect(cli, url, &remote);
    if (st == ST_OK)
        st = like_site_load(remote, cli->arena, home->name, &peer);
    const bool is_home = st == ST_OK && text_equal(peer.identity, home->identity);
    if (st == ST_OK && !is_home && text_equal(peer.name, home->name))
        st = status_fail(ST_FAILED,
                         "it is named %s too; give each site its own likes.site, and run: tidings likes migrate",
                         home->name);
    else if (st == ST_OK && !peer.can_publish)
        st = status_fail(ST_FAILED, "set wal_level = logical in the postgresql.conf of %s, and restart it", peer.name);
    else if (st == ST_OK && !is_home)
        st = subscribe(cli, remote, &peer, url);
    db_close(remote);
    if (st != ST_OK)
        return st;
    return is_home ? print_outcome(cli, peer.name, "self", "this site")
                   : print_outcome(cli, peer.name, "linked", "its votes now come here");
}

static enum status link_sites(struct cli *cli)
{
    struct like_site home;
    enum status st = open_as_admin(cli, &home);
    if (st == ST_OK && home.can_publish && !home.log_is_capped && (st = like_site_cap_log(cli->db)) == ST_OK)
        fputs("Set max_slot_wal_keep_size to 10GB on this server, so that an absent site cannot fill its disk.\n",
              stderr);
    for (size_t i = 0; st == ST_OK && i < cli->args.count; i++)
        if ((st = link_one(cli, &home, cli->args.items[i])) != ST_OK)
            status_prefix(st, "address %zu", i + 1); /* which may hold a password */
    return st;
}

static enum status unlink_site(struct cli *cli)
{
    const char *name = cli->args.items[0];
    struct like_site home;
    enum status st = open_as_admin(cli, &home);
    if (st == ST_OK)
        st = like_site_load(cli->db, cli->arena, name, &home);
    if (st == ST_OK && !home.knows)
        return status_fail(ST_NOT_FOUND, "no site \"%s\" is linked here; see: tidings likes status", name);
    if (st == ST_OK)
        st = like_site_unsubscribe(cli->db, cli->arena, name);
    if (st == ST_OK)
        st = like_site_stop_keeping(cli->db, cli->arena, name);
    if (st == ST_OK)
        st = like_site_adopt(cli->db, cli->arena, name);
    return st == ST_OK ? print_outcome(cli, name, "unlinked", "unlinked; the votes that came from it are now ours")
                       : st;
}

const struct command command_likes_link = {
    .name = "likes link",
    .usage = "DATABASE_URL...",
    .summary = "Receive other sites' votes; run it at every site, with the same list",
    .min_args = 1,
    .max_args = SITES_MAX,
    .needs = NEEDS_SETTINGS,
    .run = link_sites,
    .options = { OPTION_ADMIN, { "afresh", NULL, "drop our copy of their votes, and copy them all again" } },
};

const struct command command_likes_unlink = {
    .name = "likes unlink",
    .usage = "SITE",
    .summary = "Stop sharing votes with a site, which need not answer, and keep those it sent",
    .min_args = 1,
    .max_args = 1,
    .needs = NEEDS_SETTINGS,
    .run = unlink_site,
    .options = { OPTION_ADMIN },
};
