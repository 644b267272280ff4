/* workers.h - a pool of forked processes that accept on one unix socket. */
#ifndef TIDINGS_HTTP_WORKERS_H
#define TIDINGS_HTTP_WORKERS_H

#include "app/core/status.h"

enum { WORKERS_MAX = 256 };

/* Runs in each worker, and returns when it can accept no more. */
typedef enum status worker_main(void *context, int listener);

/* Listens at `path`, for this user and group alone, and keeps `count` workers alive until SIGTERM or SIGINT. Requests
 * that are in hand or queued then get ten seconds to finish. If this process is killed, so are the workers.
 * Like fork(), it returns in the workers too, with what `work` returned. */
enum status workers_run(const char *path, int count, worker_main *work, void *context);

#endif
