#include "jobs/cli/commands.h"

static enum status cluster(struct cli *cli)
{
    return status_fail(ST_FAILED, "%s is not built yet", cli->command->name);
}

const struct command command_cluster = { .name = "cluster", .usage = "", .summary = "Not built yet", .run = cluster };
