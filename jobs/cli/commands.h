/* commands.h - the subcommands of `tidings`, in tables that end with NULL. */
#ifndef TIDINGS_CLI_COMMANDS_H
#define TIDINGS_CLI_COMMANDS_H

#include "jobs/cli/command.h"

extern const struct command *const publisher_commands[];
extern const struct command *const intake_commands[];
extern const struct command *const editorial_commands[];
extern const struct command *const topic_commands[];
extern const struct command *const story_commands[];
extern const struct command *const job_commands[];
extern const struct command *const operator_commands[];
extern const struct command *const account_commands[];
extern const struct command *const notify_commands[];
extern const struct command *const like_commands[];
extern const struct command *const file_commands[];

extern const struct command command_poll;
extern const struct command command_ingest;
extern const struct command command_index;
extern const struct command command_thumbs;
extern const struct command command_rank;
extern const struct command command_prune;
extern const struct command command_send;
extern const struct command command_errands;
extern const struct command command_watch;
extern const struct command command_drain;
extern const struct command command_run;
extern const struct command command_init;
extern const struct command command_migrate;
extern const struct command command_doctor;
extern const struct command command_backup;
extern const struct command command_restore;
extern const struct command command_status;
extern const struct command command_queue_failed;
extern const struct command command_queue_retry;
extern const struct command command_settings;
extern const struct command command_parse;
extern const struct command command_extract;
extern const struct command command_classify;
extern const struct command command_cluster;

#endif
