/* `tidings run`: each job in its own process, started again when it ends.
 *
 * A job holds a connection to PostgreSQL while it runs. Where there are enough, all of them stay and follow their
 * queues. Where there are few, as on a shared host, they take turns: each does what is due, and leaves. Nothing is
 * remembered here, so being killed loses nothing. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/file.h>
#include <sys/wait.h>
#include <unistd.h>

#include "app/store/connection_limit.h"
#include "app/store/heartbeat.h"
#include "jobs/cli/commands.h"
#include "jobs/cli/job_run.h"
#include "jobs/cli/self.h"

#define ONE_TURN "--for=20"

enum { RESTART_PAUSE_MS = 2000, IDLE_PAUSE_MS = 60000, WATCH_EVERY_MS = 100, GRACE_MS = 5000 };
enum { PASSED_OVER_MS = 60000, HANDOVER_MS = 30000, MOST_CONNECTIONS = 10000 };

struct schedule_line {
    const char *command;
    const char *more;    /* its second word or an option; or NULL */
    int64_t connections; /* that it holds at once */
    int64_t rest;        /* seconds between its turns */
};

/* A process for each tier, so that a slow one delays no other. The first turns are taken in this order. */
/* clang-format off */
static const struct schedule_line schedule[] = {
    { "poll",    "--tier=high",   1, 15 },
    { "errands", NULL,            1,  5 },
    { "poll",    "--tier=medium", 1, 30 },
    { "ingest",  NULL,            1, 10 },
    { "poll",    "--tier=low",    1, 60 },
    { "send",    NULL,            1, 10 },
    { "thumbs",  NULL,            1, 15 },
    { "index",   NULL,            1, 15 },
    { "rank",    NULL,            1, 30 },
    { "prune",   NULL,            1, 60 },
    { "likes",   "sync",          2, 60 },
    { "watch",   NULL,            1, 60 },
};
/* clang-format on */

struct child {
    const struct schedule_line *line;
    pid_t pid; /* 0 while it is not running */
    int64_t start_at_ms;
};

struct runner {
    const struct cli *cli;
    struct job job;
    int64_t allowed, in_use; /* connections */
    bool in_turns;
    struct child children[COUNT_OF(schedule)];
};

static void start_child(struct runner *runner, struct child *child)
{
    const struct schedule_line *line = child->line;
    const char *span = runner->in_turns ? ONE_TURN : "--follow";
    const char *const *words = line->more ? (const char *[]){ line->command, line->more, "--quiet", span, NULL }
                                          : (const char *[]){ line->command, "--quiet", span, NULL };
    child->start_at_ms = clock_ms() + RESTART_PAUSE_MS;
    const pid_t pid = self_start(runner->cli, words);
    if (pid < 0) {
        log_error("job cannot start", log_text("job", line->command), log_text("cause", strerror(errno)));
        return;
    }
    child->pid = pid;
    runner->in_use += line->connections;
}

static bool has_ended(struct runner *runner, struct child *child, int *how)
{
    if (!child->pid || waitpid(child->pid, how, WNOHANG) == 0)
        return false;
    child->pid = 0;
    runner->in_use -= child->line->connections;
    return true;
}

static void reap(struct runner *runner, struct child *child)
{
    int how = 0;
    if (!has_ended(runner, child, &how))
        return;
    if (runner->in_turns)
        child->start_at_ms = clock_ms() + 1000 * child->line->rest;
    else if (how == 0) /* it has nothing to do here, or someone has asked it to stop */
        child->start_at_ms = clock_ms() + IDLE_PAUSE_MS;
    if (how != 0 && job_may_continue(&runner->job))
        log_error("job ended; will start it again", log_text("job", child->line->command),
                  WIFSIGNALED(how) ? log_int("signal", WTERMSIG(how)) : log_int("exit", WEXITSTATUS(how)));
}

/* In turns, pollers that wait for slow sites must not hold every connection between them. */
static bool has_twin_at_work(const struct runner *runner, const struct child *child)
{
    for (size_t i = 0; runner->in_turns && i < COUNT_OF(schedule); i++)
        if (runner->children[i].pid && text_equal(schedule[i].command, child->line->command))
            return true;
    return false;
}

static bool has_room(const struct runner *runner, const struct child *child)
{
    return !runner->in_use || runner->in_use + child->line->connections <= runner->allowed;
}

/* The one that has been due the longest, or NULL. One that needs more room is passed over, but only for a while. */
static struct child *next_to_start(struct runner *runner)
{
    const int64_t now_ms = clock_ms();
    struct child *next = NULL;
    for (size_t i = 0; i < COUNT_OF(schedule); i++) {
        struct child *child = &runner->children[i];
        if (child->pid || child->start_at_ms > now_ms || has_twin_at_work(runner, child))
            continue;
        const bool has_a_claim = has_room(runner, child) || now_ms - child->start_at_ms > PASSED_OVER_MS;
        if (has_a_claim && (!next || child->start_at_ms < next->start_at_ms))
            next = child;
    }
    return next && has_room(runner, next) ? next : NULL;
}

static void stop_children(struct runner *runner)
{
    for (size_t i = 0; i < COUNT_OF(schedule); i++)
        if (runner->children[i].pid)
            kill(runner->children[i].pid, SIGTERM);
    const int64_t deadline = clock_ms() + GRACE_MS;
    for (size_t i = 0; i < COUNT_OF(schedule); i++) {
        struct child *child = &runner->children[i];
        while (child->pid && !has_ended(runner, child, NULL)) {
            if (clock_ms() > deadline)
                kill(child->pid, SIGKILL);
            clock_sleep_ms(10);
        }
    }
}

static void supervise(struct runner *runner)
{
    const int64_t now_ms = clock_ms();
    for (size_t i = 0; i < COUNT_OF(schedule); i++)
        runner->children[i] = (struct child){ .line = &schedule[i], .start_at_ms = now_ms };
    while (job_may_continue(&runner->job)) {
        for (size_t i = 0; i < COUNT_OF(schedule); i++)
            reap(runner, &runner->children[i]);
        for (struct child *next = NULL; (next = next_to_start(runner));)
            start_child(runner, next);
        job_rest(&runner->job, WATCH_EVERY_MS);
    }
    stop_children(runner);
}

/* Two that overlap, as cron's may, would hold twice the connections. So each locks the settings file, and its jobs
 * inherit the lock. False if another still has it after a wait; where nothing can be locked, we go on without. */
static bool await_predecessor(const struct runner *runner, int settings_file)
{
    const int64_t deadline = clock_ms() + HANDOVER_MS;
    while (flock(settings_file, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        if (clock_ms() > deadline || !job_may_continue(&runner->job))
            return false;
        job_rest(&runner->job, WATCH_EVERY_MS);
    }
    return true;
}

static void supervise_alone(struct runner *runner)
{
    const char *path = runner->cli->settings.path;
    const bool quiet = cli_option(runner->cli, "quiet") != NULL;
    const int settings_file = path ? open(path, O_RDONLY) : -1;
    if (!quiet)
        log_info("jobs will take turns", log_int("connections", runner->allowed));
    if (settings_file < 0 || await_predecessor(runner, settings_file))
        supervise(runner);
    else if (!quiet)
        log_info("the jobs are left to another `tidings run`", log_text("settings", path));
    if (settings_file >= 0)
        close(settings_file);
}

/* Unless told, the jobs leave the larger half of the database's limit to the web programs. */
static enum status share_connections(struct cli *cli, struct runner *runner)
{
    enum status st = cli_option_int(cli, "connections", 2, MOST_CONNECTIONS, &runner->allowed);
    if (st == ST_OK && !runner->allowed) {
        st = connection_limit_read(cli->db, cli->arena, &runner->allowed);
        runner->allowed = runner->allowed > 1 ? runner->allowed / 2 : 1;
    }
    int64_t wanted = 0;
    for (size_t i = 0; i < COUNT_OF(schedule); i++)
        wanted += schedule[i].connections;
    runner->in_turns = runner->allowed < wanted;
    return st;
}

static enum status run(struct cli *cli)
{
    struct runner runner = { .cli = cli };
    enum status st = share_connections(cli, &runner);
    if (st == ST_OK)
        st = cli_start_job(cli, true, &runner.job);
    if (st == ST_OK && runner.in_turns)
        st = heartbeat_expect_gaps(cli->db, cli->arena);
    if (st != ST_OK)
        return st;
    db_close(cli->db); /* it has shown that the jobs can work, and connections may be few */
    cli->db = NULL;
    if (runner.in_turns)
        supervise_alone(&runner);
    else
        supervise(&runner);
    return ST_OK;
}

const struct command command_run = {
    .name = "run",
    .usage = "",
    .summary = "Keep all jobs on their schedule, with or without cron",
    .needs = NEEDS_DATABASE,
    .run = run,
    .options = {
        { "connections", "N", "the most that the jobs may hold; by default, half of what PostgreSQL allows" },
        OPTION_FOR,
        OPTION_QUIET,
    },
};
