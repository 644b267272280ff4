#include "jobs/cli/commands.h"

const struct command *const account_commands[] = { NULL };
