#include "jobs/cli/commands.h"

const struct command *const job_commands[] = {
    &command_poll, &command_ingest,  &command_thumbs, &command_rank,  &command_prune, &command_index,
    &command_send, &command_errands, &command_watch,  &command_drain, &command_run,   NULL,
};

const struct command *const operator_commands[] = {
    &command_init,     &command_migrate, &command_status, &command_queue_failed, &command_queue_retry,
    &command_settings, &command_doctor,  &command_backup, &command_restore,      NULL,
};

const struct command *const file_commands[] = {
    &command_parse, &command_extract, &command_classify, &command_cluster, NULL,
};
