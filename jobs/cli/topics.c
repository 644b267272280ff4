#include "jobs/cli/commands.h"

const struct command *const topic_commands[] = { NULL };
