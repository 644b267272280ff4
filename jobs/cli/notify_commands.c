#include "jobs/cli/notify_commands.h"

#include "jobs/cli/commands.h"

const struct command *const notify_commands[] = {
    &command_subscriber_import,
    &command_subscriber_export,
    &command_subscriber_show,
    &command_subscriber_leave,
    &command_subscriber_erase,
    &command_campaign_create,
    &command_campaign_preview,
    &command_campaign_test,
    &command_campaign_show,
    &command_campaign_list,
    &command_campaign_approve,
    &command_campaign_pause,
    &command_campaign_resume,
    &command_campaign_cancel,
    &command_campaign_dead,
    &command_campaign_replay,
    NULL,
};
