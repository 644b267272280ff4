#include "jobs/cli/commands.h"

const struct command *const story_commands[] = { NULL };
