/* notify_commands.h - `tidings subscriber ...` and `tidings campaign ...`. */
#ifndef TIDINGS_CLI_NOTIFY_COMMANDS_H
#define TIDINGS_CLI_NOTIFY_COMMANDS_H

#include "jobs/cli/command.h"

extern const struct command command_subscriber_import, command_subscriber_export, command_subscriber_show,
    command_subscriber_leave, command_subscriber_erase;
extern const struct command command_campaign_create, command_campaign_preview, command_campaign_test;
extern const struct command command_campaign_show, command_campaign_list, command_campaign_dead;
extern const struct command command_campaign_approve, command_campaign_pause, command_campaign_resume,
    command_campaign_cancel, command_campaign_replay;

#endif
