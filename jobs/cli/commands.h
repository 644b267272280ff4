/* commands.h - every subcommand of `tidings`. main.c lists them in the order of the help. */
#ifndef TIDINGS_CLI_COMMANDS_H
#define TIDINGS_CLI_COMMANDS_H

#include "jobs/cli/command.h"

extern const struct command command_parse;
extern const struct command command_migrate;

#endif
