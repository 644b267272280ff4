/* topics.h - what the commands about categories share. */
#ifndef TIDINGS_CLI_TOPICS_H
#define TIDINGS_CLI_TOPICS_H

#include "jobs/cli/command.h"

extern const struct command command_rule_add;
extern const struct command command_rule_list;
extern const struct command command_rule_remove;

#endif
