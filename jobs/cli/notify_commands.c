#include "jobs/cli/commands.h"

const struct command *const notify_commands[] = { NULL };
