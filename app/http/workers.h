/* workers.h - a pool of forked processes that accept on one unix socket.
 *
 * The master looks ten times a second at how many are busy. If all are, it starts half as many again. Those that it
 * has found spare for a while it ends. Whichever way a worker is ended, it first finishes the request in hand. */
#ifndef TIDINGS_HTTP_WORKERS_H
#define TIDINGS_HTTP_WORKERS_H

#include <stdbool.h>
#include <stdint.h>

#include "app/core/status.h"

enum { WORKERS_MAX = 256 };

struct pool_plan {
    const char *socket_path;
    char *const *argv; /* to start the program again with */
    int fewest, most;
    int64_t idle_ms;
    enum status (*work)(void *context, int listener); /* runs in each worker, until it can accept no more */
    void *context;
};

/* Keeps workers alive until SIGTERM or SIGINT. Requests that are in hand or queued then get ten seconds to finish. If
 * this process is killed, so are the workers. At SIGHUP it starts afresh; see handover.h.
 *
 * `readiness` says whether the program could set itself up. If not, that is the result, unless this is a reload: then
 * the old workers go on serving. Like fork(), it returns in the workers too, with what `work` returned. */
enum status workers_run(const struct pool_plan *plan, enum status readiness);

/* For a worker to call around each request. It is one store, to a cache line of the worker's own. */
void workers_set_busy(bool busy);

struct worker_counts {
    int busy, total, most;
};

/* Of the pool that this process is in; all zero if it is in none. */
struct worker_counts workers_count(void);

#endif
