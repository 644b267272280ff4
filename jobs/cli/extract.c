#include "jobs/cli/commands.h"

static enum status extract(struct cli *cli)
{
    return status_fail(ST_FAILED, "%s is not built yet", cli->command->name);
}

const struct command command_extract = { .name = "extract", .usage = "", .summary = "Not built yet", .run = extract };
