/* `tidings article remove`, `domain ...` and `limit`. */
#include "app/store/takedown.h"

#include <inttypes.h>
#include <stdio.h>

#include "app/core/url.h"
#include "app/core/utf8.h"
#include "jobs/cli/commands.h"
#include "jobs/cli/source_options.h"
#include "jobs/prune/pruner.h"

enum { LONGEST_REASON = 300 };

/* The change is safe already, and `tidings prune` would finish it; but a takedown should not wait. */
static enum status finish_now(struct cli *cli, int64_t *removed)
{
    const struct job job = job_start(false, 0);
    struct prune_round round = { cli->db, &cli->settings, &job, { 0 } };
    enum status st = pruner_finish_takedowns(&round);
    *removed = round.totals.taken_down;
    if (st == ST_OK && !job_may_continue(&job))
        st = status_fail(ST_FAILED, "interrupted");
    return st == ST_OK ? ST_OK : status_wrap(st, "it is recorded, and `tidings prune` will finish it");
}

struct burial {
    struct cli *cli;
    struct takedown_target target;
    int64_t removed;
};

static enum status bury(void *context)
{
    struct burial *burial = context;
    const enum status st = takedown_article(burial->cli->db, burial->cli->arena, &burial->target, &burial->removed);
    if (st == ST_OK && !burial->removed) /* more likely a slip than a wish to keep it out */
        return status_fail(ST_NOT_FOUND, "no article has the id or address \"%s\"", burial->cli->args.items[0]);
    return st;
}

static enum status remove_article(struct cli *cli)
{
    const char *name = cli->args.items[0];
    struct burial burial = { .cli = cli };
    if (!span_to_int(span_of(name), 1, INT64_MAX, &burial.target.id))
        burial.target.url = url_clean(cli->arena, typed_url(cli->arena, name));
    enum status st = db_transaction(cli->db, bury, &burial);
    if (st == ST_OK)
        st = finish_now(cli, &(int64_t){ 0 });
    if (st != ST_OK)
        return st;
    if (!cli->json) {
        printf("Removed article %" PRId64 ". It will not be taken in again.\n", burial.removed);
        return ST_OK;
    }
    struct json_doc doc = json_start();
    json_put_id(&doc, doc.root, "id", burial.removed);
    return cli_print_json(&doc);
}

static enum status block_domain(struct cli *cli)
{
    const char *domain = NULL;
    const char *reason = utf8_line(cli->arena, span_of(cli_option(cli, "reason")), LONGEST_REASON);
    int64_t paused = 0;
    int64_t removed = 0;
    enum status st = cli_blame_call(cli, takedown_read_domain(cli->arena, cli->args.items[0], &domain));
    if (st == ST_OK)
        st = takedown_block(cli->db, cli->arena, domain, reason, &paused);
    if (st == ST_OK)
        st = finish_now(cli, &removed);
    if (st != ST_OK)
        return st;
    if (!cli->json) {
        printf("Blocked %s: removed %" PRId64 " article%s and paused %" PRId64 " source%s.\n", domain, removed,
               plural((size_t)removed), paused, plural((size_t)paused));
        return ST_OK;
    }
    struct json_doc doc = json_start();
    json_put_text(&doc, doc.root, "domain", domain);
    json_put_int(&doc, doc.root, "removed", removed);
    json_put_int(&doc, doc.root, "paused", paused);
    return cli_print_json(&doc);
}

static enum status unblock_domain(struct cli *cli)
{
    const char *domain = NULL;
    enum status st = cli_blame_call(cli, takedown_read_domain(cli->arena, cli->args.items[0], &domain));
    if (st == ST_OK)
        st = takedown_lift(cli->db, cli->arena, domain);
    if (st != ST_OK)
        return st;
    if (!cli->json) {
        printf("%s is no longer blocked. Its sources stay paused: see `tidings publisher set --help`.\n", domain);
        return ST_OK;
    }
    struct json_doc doc = json_start();
    json_put_text(&doc, doc.root, "domain", domain);
    return cli_print_json(&doc);
}

static enum status list_domains(struct cli *cli)
{
    const struct blocked_domain *domains = NULL;
    size_t count = 0;
    enum status st = takedown_list(cli->db, cli->arena, &domains, &count);
    if (st == ST_OK && !count && !cli->json)
        puts("No domain is blocked.");
    for (const struct blocked_domain *blocked = domains; st == ST_OK && count--; blocked++) {
        if (!cli->json) {
            printf("%-30s %.10s %6" PRId64 " removed%s  %s\n", blocked->domain,
                   span_of(clock_iso(cli->arena, blocked->created_at)).data, blocked->removed,
                   blocked->sweeping ? " so far" : "", blocked->reason ? blocked->reason : "");
            continue;
        }
        struct json_doc doc = json_start();
        json_put_text(&doc, doc.root, "domain", blocked->domain);
        json_put_text(&doc, doc.root, "reason", blocked->reason);
        json_put_time(&doc, doc.root, "blocked_at", blocked->created_at);
        json_put_int(&doc, doc.root, "removed", blocked->removed);
        json_put_bool(&doc, doc.root, "sweeping", blocked->sweeping);
        st = cli_print_json(&doc);
    }
    return st;
}

static enum status limit(struct cli *cli)
{
    const char *publisher = cli_option(cli, "publisher");
    struct source_ref ref = { 0 };
    struct text_limit holds;
    enum status st = publisher ? cli_find_sources(cli, publisher, NULL, &ref) : ST_OK;
    if (st == ST_OK)
        st = takedown_limit(cli->db, cli->arena, ref.publisher_id, cli->args.count ? cli->args.items[0] : NULL, &holds);
    if (st != ST_OK)
        return st == ST_INVALID ? cli_blame_call(cli, st) : st;
    if (!cli->json) {
        printf("%s: %s%s\n", publisher ? publisher : "The whole site", holds.in_force,
               text_equal(holds.own, holds.in_force) ? "" : ", which is the site's limit");
        return ST_OK;
    }
    struct json_doc doc = json_start();
    json_put_id(&doc, doc.root, "id", ref.publisher_id);
    json_put_text(&doc, doc.root, "limit", holds.own);
    json_put_text(&doc, doc.root, "in_force", holds.in_force);
    return cli_print_json(&doc);
}

static const struct command command_article_remove = {
    .name = "article remove",
    .usage = "ID|URL",
    .summary = "Remove an article for good",
    .min_args = 1,
    .max_args = 1,
    .needs = NEEDS_DATABASE,
    .run = remove_article,
};

static const struct command command_domain_block = {
    .name = "domain block",
    .usage = "DOMAIN",
    .summary = "Remove a domain's articles, and keep them out",
    .min_args = 1,
    .max_args = 1,
    .needs = NEEDS_DATABASE,
    .run = block_domain,
    .options = { { "reason", "TEXT", "a note for the list" } },
};

static const struct command command_domain_unblock = {
    .name = "domain unblock",
    .usage = "DOMAIN",
    .summary = "Let a domain in again",
    .min_args = 1,
    .max_args = 1,
    .needs = NEEDS_DATABASE,
    .run = unblock_domain,
};

static const struct command command_domain_list = {
    .name = "domain list",
    .usage = "",
    .summary = "List the blocked domains",
    .needs = NEEDS_DATABASE,
    .run = list_domains,
};

static const struct command command_limit = {
    .name = "limit",
    .usage = "[headlines|short|full]",
    .summary = "Show or set how much of each article is shown, past ones included",
    .max_args = 1,
    .needs = NEEDS_DATABASE,
    .run = limit,
    .options = { { "publisher", "ID", "for this one, and not the whole site" } },
};

const struct command *const editorial_commands[] = {
    &command_article_remove, &command_domain_block, &command_domain_unblock, &command_domain_list, &command_limit, NULL,
};
