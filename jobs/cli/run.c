/* `tidings run`: each job in its own process, started again if it ends. */
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "app/store/db.h"
#include "jobs/cli/commands.h"
#include "jobs/cli/job_options.h"

enum { RESTART_PAUSE_MS = 2000, IDLE_PAUSE_MS = 60000, WATCH_EVERY_MS = 100, GRACE_MS = 5000, EXIT_NOT_STARTED = 127 };

struct schedule_line {
    const char *command;
    const char *more; /* its second word or an option; or NULL */
};

/* A process for each tier, so that a slow one delays no other. */
/* clang-format off */
static const struct schedule_line schedule[] = {
    { "poll", "--tier=high" },
    { "poll", "--tier=medium" },
    { "poll", "--tier=low" },
    { "ingest", NULL },
    { "thumbs", NULL },
    { "rank", NULL },
    { "index", NULL },
    { "prune", NULL },
    { "send", NULL },
    { "errands", NULL },
    { "likes", "sync" },
};
/* clang-format on */

struct child {
    pid_t pid; /* 0 while it is not running */
    int64_t start_at_ms;
};

static void start_child(const struct cli *cli, const struct schedule_line *line, struct child *child)
{
    const pid_t parent = getpid();
    const char *config = cli->settings.path ? cli->settings.path : "";
    child->start_at_ms = clock_ms() + RESTART_PAUSE_MS;
    const pid_t pid = fork();
    if (pid == 0) {
        /* So that a second `run`, after this one is killed outright, does not find its jobs still at work. */
        if (prctl(PR_SET_PDEATHSIG, SIGTERM) == 0 && getppid() == parent)
            execl("/proc/self/exe", program_invocation_name, "--config", config, line->command,
                  line->more ? line->more : "--follow", "--quiet", line->more ? "--follow" : NULL, (char *)NULL);
        _exit(EXIT_NOT_STARTED);
    }
    if (pid < 0)
        log_error("job cannot start", log_text("job", line->command), log_text("cause", strerror(errno)));
    else
        child->pid = pid;
}

static bool has_ended(struct child *child, int *how)
{
    if (!child->pid || waitpid(child->pid, how, WNOHANG) == 0)
        return false;
    child->pid = 0;
    return true;
}

static void stop_children(struct child *children)
{
    for (size_t i = 0; i < COUNT_OF(schedule); i++)
        if (children[i].pid)
            kill(children[i].pid, SIGTERM);
    const int64_t deadline = clock_ms() + GRACE_MS;
    for (size_t i = 0; i < COUNT_OF(schedule); i++) {
        while (children[i].pid && !has_ended(&children[i], NULL)) {
            if (clock_ms() > deadline)
                kill(children[i].pid, SIGKILL);
            clock_sleep_ms(10);
        }
    }
}

static enum status run(struct cli *cli)
{
    struct job job;
    const enum status st = cli_start_job(cli, true, &job);
    if (st != ST_OK)
        return st;
    db_close(cli->db); /* it has shown that the jobs can work, and connections may be few */
    cli->db = NULL;

    struct child children[COUNT_OF(schedule)] = { 0 };
    while (job_may_continue(&job)) {
        for (size_t i = 0; i < COUNT_OF(schedule); i++) {
            int how = 0;
            const bool ended = has_ended(&children[i], &how);
            if (ended && how == 0) /* it has nothing to do here, or someone has asked it to stop */
                children[i].start_at_ms = clock_ms() + IDLE_PAUSE_MS;
            else if (ended && job_may_continue(&job))
                log_error("job ended; will start it again", log_text("job", schedule[i].command),
                          WIFSIGNALED(how) ? log_int("signal", WTERMSIG(how)) : log_int("exit", WEXITSTATUS(how)));
            if (!children[i].pid && clock_ms() >= children[i].start_at_ms)
                start_child(cli, &schedule[i], &children[i]);
        }
        job_rest(&job, WATCH_EVERY_MS);
    }
    stop_children(children);
    return ST_OK;
}

const struct command command_run = {
    .name = "run",
    .usage = "",
    .summary = "Keep all jobs on their schedule, with or without cron",
    .needs = NEEDS_DATABASE,
    .run = run,
    .options = { OPTION_FOR },
};
