#include "jobs/cli/publisher_commands.h"

const struct command *const publisher_commands[] = {
    &command_publisher_add,    &command_publisher_preview, &command_publisher_import,
    &command_publisher_export, &command_publisher_list,    &command_publisher_show,
    &command_publisher_set,    &command_publisher_remove,  NULL,
};
