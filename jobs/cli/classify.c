#include "jobs/cli/commands.h"

static enum status classify(struct cli *cli)
{
    return status_fail(ST_FAILED, "%s is not built yet", cli->command->name);
}

const struct command command_classify = {
    .name = "classify", .usage = "", .summary = "Not built yet", .run = classify
};
