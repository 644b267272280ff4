#include <stdio.h>

#include "app/store/schema.h"
#include "jobs/cli/commands.h"

static enum status migrate(struct cli *cli)
{
    struct schema_change change;
    const enum status st = schema_migrate(cli->db, cli->arena, &change);
    if (st != ST_OK)
        return st;
    if (cli->json) {
        struct json_doc doc = json_start();
        json_put_int(&doc, doc.root, "from", change.from);
        json_put_int(&doc, doc.root, "to", change.to);
        return cli_print_json(&doc);
    }
    if (change.from == change.to)
        printf("The schema is up to date, at version %d.\n", change.to);
    else
        printf("Upgraded the schema from version %d to %d.\n", change.from, change.to);
    return ST_OK;
}

const struct command command_migrate = {
    .name = "migrate",
    .usage = "",
    .summary = "Create or upgrade the database schema",
    .needs = NEEDS_ANY_DATABASE,
    .run = migrate,
};
