/* likes.h - the `tidings likes` commands. They need likes.database, and only `sync` needs the news site's too. */
#ifndef TIDINGS_CLI_LIKES_H
#define TIDINGS_CLI_LIKES_H

#include "app/store/db.h"
#include "jobs/cli/job_run.h"

extern const struct command command_likes_void;
extern const struct command command_likes_erase;
extern const struct command command_likes_voters;
extern const struct command command_likes_top;
extern const struct command command_likes_rebuild;
extern const struct command command_likes_partner;
extern const struct command command_likes_link;
extern const struct command command_likes_unlink;
extern const struct command command_likes_sync;

/* Run it before ranking. It does nothing if likes.database is unset, and only warns if that is down. */
cli_job cli_job_likes;

/* Connects to a Like service's database, and checks its schema. Close *out whether or not it succeeds. */
enum status likes_connect(struct cli *cli, const char *url, struct db **out);

/* That, for likes.database and into cli->db. */
enum status likes_open(struct cli *cli);

/* Reads --NAME as a time, a date, or an age such as 36h; TIME_NONE if it was not given. */
enum status likes_option_time(struct cli *cli, const char *name, unix_time *out);

#endif
