/* progress.h - "Polling: 1200 of 10000" on standard error, while work is long enough to need it.
 *
 * On a terminal it is one line that is rewritten. Elsewhere it is a line every few seconds, if it is shown at all. */
#ifndef TIDINGS_CLI_PROGRESS_H
#define TIDINGS_CLI_PROGRESS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct progress {
    const char *label; /* NULL shows nothing */
    bool on_terminal;
    bool drawn;
    int64_t next_ms;
};

/* A job that cron may run passes `terminal_only`, since cron mails whatever is printed. */
struct progress progress_start(const char *label, bool terminal_only);
void progress_show(struct progress *progress, size_t done, size_t total);

/* Wipes the line: call it before printing anything else, and at the end. */
void progress_clear(struct progress *progress);

#endif
