#include "jobs/cli/progress.h"

#include <stdio.h>
#include <unistd.h>

#include "app/core/clock.h"

static int64_t next_time(bool on_terminal)
{
    return clock_ms() + (on_terminal ? 200 : 2000);
}

struct progress progress_start(const char *label, bool terminal_only)
{
    const bool on_terminal = isatty(STDERR_FILENO);
    return (struct progress){
        .label = on_terminal || !terminal_only ? label : NULL,
        .on_terminal = on_terminal,
        .next_ms = next_time(on_terminal),
    };
}

void progress_show(struct progress *progress, size_t done, size_t total)
{
    if (!progress->label || clock_ms() < progress->next_ms)
        return;
    fprintf(stderr, progress->on_terminal ? "\r%s: %zu of %zu" : "%s: %zu of %zu\n", progress->label, done, total);
    progress->drawn = progress->on_terminal;
    progress->next_ms = next_time(progress->on_terminal);
}

void progress_clear(struct progress *progress)
{
    if (progress->drawn)
        fputs("\r\033[K", stderr);
    progress->drawn = false;
}
