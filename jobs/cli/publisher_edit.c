#include <inttypes.h>
#include <stdio.h>

#include "app/core/url.h"
#include "app/core/utf8.h"
#include "app/store/publisher.h"
#include "jobs/cli/publisher_commands.h"
#include "jobs/cli/source_options.h"
#include "jobs/ingest/outlet.h"

struct editing {
    struct cli *cli;
    struct source_ref ref;
    struct source_change change;
    struct source_wish wish;
    const char *name;
    const char *url;
    struct text_list domains;
    struct source_ref move_to;
};

static enum status read_edits(struct editing *editing)
{
    static const char *const states[] = { "active", "paused" };
    const struct cli *cli = editing->cli;
    bool any = false;
    for (size_t i = 0; cli->command->options[i].name; i++)
        any = any || (cli->values[i] && !text_equal(cli->command->options[i].name, "source"));
    if (!any)
        return status_fail(ST_INVALID, "nothing to set");

    const char *state = editing->change.state = cli_option(cli, "state");
    if (state && !text_list_has((struct text_list){ states, COUNT_OF(states) }, state))
        return status_fail(ST_INVALID, "--state is active or paused, not \"%s\"", state);
    editing->name = utf8_line(cli->arena, span_of(cli_option(cli, "name")), PUBLISHER_NAME_MAX);
    if (cli_option(cli, "name") && !editing->name)
        return status_fail(ST_INVALID, "--name cannot be empty");
    editing->url = url_clean(cli->arena, typed_url(cli->arena, cli_option(cli, "url")));
    if (cli_option(cli, "url") && !editing->url)
        return status_fail(ST_INVALID, "--url \"%s\" is not an http or https address", cli_option(cli, "url"));
    if (cli_option(cli, "move-to") && !editing->ref.source_id)
        return status_fail(ST_INVALID, "--move-to moves one source; say which with --source");
    return cli_option(cli, "domains") ? typed_domains(cli->arena, cli_option(cli, "domains"), &editing->domains)
                                      : ST_OK;
}

/* Selectors, paths and a header are for one source, which need not be named if the publisher has only one to fetch. */
static enum status apply_wish(const struct editing *editing)
{
    struct cli *cli = editing->cli;
    int64_t id = editing->ref.source_id;
    struct source_list sources = { 0 };
    const enum status st =
        id ? ST_OK : source_list(cli->db, cli->arena, editing->ref.publisher_id, editing->ref.publisher_id, &sources);
    size_t fetched = id != 0;
    for (size_t i = 0; i < sources.count; i++) {
        if (sources.items[i].recipe.kind != SOURCE_WEBHOOK) {
            id = sources.items[i].id;
            fetched++;
        }
    }
    if (st != ST_OK)
        return st;
    if (fetched != 1)
        return cli_blame_call(
            cli, status_fail(ST_INVALID,
                             "a kind, header, selector or path is for one fetched source; say which with --source"));
    const enum status granted = source_wish_grant(cli->db, cli->arena, &editing->wish, id);
    return granted == ST_INVALID ? cli_blame_call(cli, granted) : granted;
}

static enum status apply_edits(void *context)
{
    const struct editing *editing = context;
    struct db *db = editing->cli->db;
    struct arena *arena = editing->cli->arena;
    const struct source_ref ref = editing->ref;
    enum status st = source_change(db, arena, ref, &editing->change);
    if (st == ST_OK && source_wish_is_set(&editing->wish))
        st = apply_wish(editing);
    if (st == ST_OK && (editing->name || editing->url))
        st = publisher_change(db, arena, ref.publisher_id, editing->name, editing->url);
    if (st == ST_OK && editing->domains.items)
        st = publisher_set_domains(db, arena, ref.publisher_id, editing->domains);
    if (st != ST_OK || !editing->move_to.publisher_id)
        return st;
    struct source source;
    st = source_get(db, arena, ref.source_id, &source);
    if (st == ST_OK && source.recipe.kind == SOURCE_WEBHOOK)
        return status_fail(ST_INVALID, "a webhook cannot move, since its address names its publisher");
    if (st == ST_OK)
        st = source_move(db, arena, ref.source_id, editing->move_to.publisher_id, NULL);
    return st == ST_OK ? publisher_remove_if_empty(db, arena, ref.publisher_id) : st;
}

static enum status set(struct cli *cli)
{
    struct editing editing = { .cli = cli };
    enum status st = cli_read_source_change(cli, &editing.change);
    if (st == ST_OK)
        st = cli_read_source_wish(cli, NULL, &editing.wish);
    if (st == ST_OK)
        st = cli_find_sources(cli, cli->args.items[0], cli_option(cli, "source"), &editing.ref);
    if (st == ST_OK)
        st = cli_blame_call(cli, read_edits(&editing));
    if (st == ST_OK && cli_option(cli, "move-to"))
        st = cli_find_sources(cli, cli_option(cli, "move-to"), NULL, &editing.move_to);
    if (st == ST_OK)
        st = db_transaction(cli->db, apply_edits, &editing);
    const struct source_ref *result = editing.move_to.publisher_id ? &editing.move_to : &editing.ref;
    return st == ST_OK ? cli_show_publisher(cli, result->publisher_id) : st;
}

struct removal {
    struct cli *cli;
    struct source_ref ref;
    int64_t articles;
};

static enum status apply_removal(void *context)
{
    struct removal *removal = context;
    struct db *db = removal->cli->db;
    struct arena *arena = removal->cli->arena;
    const struct source_ref ref = removal->ref;
    if (ref.source_id) {
        const enum status st = source_remove(db, arena, ref.source_id);
        return st == ST_OK ? publisher_remove_if_empty(db, arena, ref.publisher_id) : st;
    }
    const enum status st = publisher_count_articles(db, arena, ref.publisher_id, &removal->articles);
    return st == ST_OK ? publisher_remove(db, arena, ref.publisher_id) : st;
}

static enum status remove_publisher(struct cli *cli)
{
    struct removal removal = { .cli = cli };
    enum status st = cli_find_sources(cli, cli->args.items[0], cli_option(cli, "source"), &removal.ref);
    if (st == ST_OK)
        st = db_transaction(cli->db, apply_removal, &removal);
    if (st != ST_OK)
        return st;
    if (cli->json) {
        struct json_doc doc = json_start();
        json_put_id(&doc, doc.root, "id", removal.ref.publisher_id);
        json_put_id(&doc, doc.root, "source_id", removal.ref.source_id);
        json_put_int(&doc, doc.root, "articles_removed", removal.articles);
        return cli_print_json(&doc);
    }
    if (removal.ref.source_id)
        printf("Removed source %" PRId64 ". Its articles stay.\n", removal.ref.source_id);
    else
        printf("Removed publisher %" PRId64 ", its sources and its %" PRId64 " article%s.\n", removal.ref.publisher_id,
               removal.articles, plural((size_t)removal.articles));
    return ST_OK;
}

const struct command command_publisher_set = {
    .name = "publisher set",
    .usage = "ID|DOMAIN|FEED",
    .summary = "Change a publisher, or its sources",
    .min_args = 1,
    .max_args = 1,
    .needs = NEEDS_DATABASE,
    .run = set,
    .options = {
        OPTION_SOURCE,
        SOURCE_OPTIONS,
        { "state", "STATE", "paused, or active, which also retries a retired or waiting source now" },
        { "move-to", "ID", "give the source and its articles to another publisher" },
        { "name", "NAME", "the publisher's name" },
        { "url", "URL", "the publisher's home page" },
        { "domains", "LIST", "all the domains that the publisher owns, with commas between" },
        RECIPE_OPTIONS,
    },
};

const struct command command_publisher_remove = {
    .name = "publisher remove",
    .usage = "ID|DOMAIN|FEED",
    .summary = "Remove a publisher with its articles, or one source without",
    .min_args = 1,
    .max_args = 1,
    .needs = NEEDS_DATABASE,
    .run = remove_publisher,
    .options = { OPTION_SOURCE },
};
