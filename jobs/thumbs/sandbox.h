/* sandbox.h - runs a function in a child process, where a stranger's bytes can crash, hang or exhaust only it. */
#ifndef TIDINGS_THUMBS_SANDBOX_H
#define TIDINGS_THUMBS_SANDBOX_H

#include "app/core/buf.h"

struct sandbox {
    size_t memory; /* more than this process already has */
    int64_t time_ms;
    size_t largest_output;

    /* Called often while the child works, so that the caller's transfers keep moving. May be NULL. */
    void (*meanwhile)(void *context);
    void *context;
};

typedef enum status sandbox_work(const void *input, struct buf *output);

/* Gives the work's status and cause, with its output in `arena`. Besides: ST_TOO_LARGE when it ran out of time or
 * memory, ST_INVALID when it crashed, and ST_UNAVAILABLE when no process could be started, or it was killed. */
enum status sandbox_run(struct arena *arena, const struct sandbox *sandbox, sandbox_work *work, const void *input,
                        struct span *output);

#endif
