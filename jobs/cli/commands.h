/* commands.h - every subcommand of `tidings`. main.c lists them in the order of the help. */
#ifndef TIDINGS_CLI_COMMANDS_H
#define TIDINGS_CLI_COMMANDS_H

#include "jobs/cli/command.h"

extern const struct command command_publisher_add;
extern const struct command command_publisher_import;
extern const struct command command_publisher_export;
extern const struct command command_publisher_list;
extern const struct command command_publisher_show;
extern const struct command command_publisher_set;
extern const struct command command_publisher_remove;
extern const struct command command_article_remove;
extern const struct command command_poll;
extern const struct command command_index;
extern const struct command command_drain;
extern const struct command command_run;
extern const struct command command_migrate;
extern const struct command command_status;
extern const struct command command_settings;
extern const struct command command_parse;

/* What `publisher show` prints. */
enum status cli_show_publisher(struct cli *cli, int64_t id);

#endif
