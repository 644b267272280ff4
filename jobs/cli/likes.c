#include "jobs/cli/commands.h"

const struct command *const like_commands[] = { NULL };
