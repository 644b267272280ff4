/* send_fleet.h - `tidings send --auto`: one sender, and more while the queue is deep. */
#ifndef TIDINGS_CLI_SEND_FLEET_H
#define TIDINGS_CLI_SEND_FLEET_H

#include "app/core/job.h"
#include "jobs/cli/command.h"

/* Reads --most. Unless the job follows, it ends when its senders find nothing due. They end if it is killed. */
enum status fleet_run(struct cli *cli, const struct job *job);

/* delivery_backlog(), over all channels. */
enum status fleet_read_depth(struct db *db, int64_t *out);

#endif
