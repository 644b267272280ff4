/* publisher_commands.h - `tidings publisher ...` */
#ifndef TIDINGS_CLI_PUBLISHER_COMMANDS_H
#define TIDINGS_CLI_PUBLISHER_COMMANDS_H

#include "jobs/cli/commands.h"

extern const struct command command_publisher_add;
extern const struct command command_publisher_preview;
extern const struct command command_publisher_import;
extern const struct command command_publisher_export;
extern const struct command command_publisher_list;
extern const struct command command_publisher_show;
extern const struct command command_publisher_set;
extern const struct command command_publisher_remove;

/* What `publisher show` prints. */
enum status cli_show_publisher(struct cli *cli, int64_t id);

#endif
