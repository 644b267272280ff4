/* heartbeat.h - when each job last ran, so that one which has stopped is noticed. */
#ifndef TIDINGS_STORE_HEARTBEAT_H
#define TIDINGS_STORE_HEARTBEAT_H

#include "app/store/db.h"

/* Every job that should be running: "poll high", "poll medium", "poll low", then the others by their commands. */
extern const struct text_list heartbeat_jobs;

/* A start leaves the last problem standing, or a job that fails at once would look well. */
enum status heartbeat_start(struct db *db, struct arena *arena, struct text_list jobs);

/* Says that cron may start the jobs only every quarter of an hour, so that they may be silent for longer. */
enum status heartbeat_expect_gaps(struct db *db, struct arena *arena);

/* `problem` is NULL if all is well. Safe in a transaction. */
enum status heartbeat_record(struct db *db, struct arena *arena, struct text_list jobs, const char *problem);

/* A table for db_json.h: name, state (running, failing, stopped or never), seen_at and problem. */
enum status heartbeat_list(struct db *db, struct arena *arena, struct db_rows *out);

#endif
