#include <inttypes.h>
#include <stdio.h>

#include "app/core/url.h"
#include "jobs/cli/commands.h"
#include "jobs/cli/source_options.h"
#include "jobs/ingest/identity.h"

struct burial {
    struct cli *cli;
    int64_t id;
    struct fingerprint url_key;
    int64_t removed;
};

static enum status bury(void *context)
{
    struct burial *burial = context;
    return intake_bury(burial->cli->db, burial->cli->arena, burial->id, burial->url_key, &burial->removed);
}

static enum status remove_article(struct cli *cli)
{
    const char *name = cli->args.items[0];
    struct burial burial = { .cli = cli };
    if (!span_to_int(span_of(name), 1, INT64_MAX, &burial.id))
        burial.url_key = identity_page_key(cli->arena, url_clean(cli->arena, cli_typed_url(cli->arena, name)));
    const enum status st = db_transaction(cli->db, bury, &burial);
    if (st != ST_OK)
        return st == ST_NOT_FOUND ? status_fail(st, "no article has the id or address \"%s\"", name) : st;
    if (!cli->json) {
        printf("Removed article %" PRId64 ". It will not be taken in again.\n", burial.removed);
        return ST_OK;
    }
    struct json_doc doc = json_start();
    json_put_id(&doc, doc.root, "id", burial.removed);
    return cli_print_json(&doc);
}

const struct command command_article_remove = {
    .name = "article remove",
    .usage = "ID|URL",
    .summary = "Remove an article for good",
    .min_args = 1,
    .max_args = 1,
    .needs = NEEDS_DATABASE,
    .run = remove_article,
};
