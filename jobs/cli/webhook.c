#include "jobs/cli/commands.h"

const struct command *const intake_commands[] = { NULL };
