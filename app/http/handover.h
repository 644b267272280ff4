/* handover.h - how a process becomes the program that is now on disk, and keeps its pid, socket and workers.
 *
 * What it passes on is text in the environment, since the next program may be of another release. */
#ifndef TIDINGS_HTTP_HANDOVER_H
#define TIDINGS_HTTP_HANDOVER_H

#include <stdbool.h>
#include <sys/types.h>

#include "app/core/status.h"

enum { HANDOVER_WORKERS_MAX = 512 };

struct handover {
    int listener;
    int wanted; /* how many workers the load called for */
    int count;
    pid_t workers[HANDOVER_WORKERS_MAX];
};

/* Runs the program with `argv` and --check, and if that passes, becomes it. So it returns only to say why not. */
enum status handover_restart(char *const *argv);

/* The same, for a master. */
enum status handover_give(const struct handover *handover, char *const *argv);

/* False unless this process was a master before it became this program. */
bool handover_take(struct handover *out);

#endif
