#include "jobs/cli/send_fleet.h"

#include <errno.h>
#include <signal.h>
#include <sys/wait.h>

#include "app/store/delivery.h"
#include "jobs/cli/self.h"

enum { USUAL_MOST = 8, LARGEST_FLEET = 64, MESSAGES_A_SENDER = 5000 };
enum { WATCH_EVERY_MS = 250, SHRINK_AFTER_MS = 1000, RESTART_PAUSE_MS = 2000 };

struct fleet {
    struct cli *cli;
    bool follow;
    struct {
        pid_t pid; /* 0 for a free place */
        bool dismissed;
    } members[LARGEST_FLEET];
    int64_t most, working, alive;
    int64_t grow_at_ms, shrink_at_ms;
    bool found_nothing_due, has_failed;
};

enum status fleet_read_depth(struct db *db, int64_t *out)
{
    struct arena arena = arena_make(MIB);
    int64_t waiting[CHANNEL_COUNT];
    const enum status st = delivery_backlog(db, &arena, waiting);
    arena_free(&arena);
    *out = 0;
    for (size_t i = 0; i < CHANNEL_COUNT; i++)
        *out += waiting[i];
    return st;
}

static void hire(struct fleet *fleet, size_t place)
{
    const char *words[4] = { "send" };
    size_t count = 1;
    if (cli_option(fleet->cli, "quiet") || fleet->cli->json)
        words[count++] = cli_option(fleet->cli, "quiet") ? "--quiet" : "--json";
    words[count] = fleet->follow ? "--follow" : NULL;
    const pid_t pid = self_start(fleet->cli, words);
    if (pid < 0) {
        log_error("sender cannot start", log_text("cause", strerror(errno)));
        return;
    }
    fleet->members[place].pid = pid;
    fleet->members[place].dismissed = false;
    fleet->working++;
    fleet->alive++;
}

/* It finishes what is in flight, and hands its batches back. */
static void dismiss(struct fleet *fleet, size_t place)
{
    if (fleet->members[place].pid && !fleet->members[place].dismissed) {
        kill(fleet->members[place].pid, SIGTERM);
        fleet->members[place].dismissed = true;
        fleet->working--;
    }
}

static void reap(struct fleet *fleet)
{
    for (size_t i = 0; i < LARGEST_FLEET; i++) {
        int how = 0;
        if (!fleet->members[i].pid || waitpid(fleet->members[i].pid, &how, WNOHANG) == 0)
            continue;
        fleet->members[i].pid = 0;
        fleet->alive--;
        if (fleet->members[i].dismissed)
            continue;
        fleet->working--;
        fleet->found_nothing_due = !fleet->follow && !WIFSIGNALED(how);
        fleet->has_failed = fleet->has_failed || (WIFEXITED(how) && WEXITSTATUS(how) != 0);
        fleet->grow_at_ms = clock_ms() + RESTART_PAUSE_MS;
    }
}

/* It grows at once and shrinks by one at a time. Without the database it stays as it is: its senders are waiting too.
 */
static void resize(struct fleet *fleet)
{
    int64_t depth = 0;
    if (fleet_read_depth(fleet->cli->db, &depth) != ST_OK && fleet->working)
        return;
    const int64_t called_for = 1 + depth / MESSAGES_A_SENDER;
    const int64_t wanted = called_for < fleet->most ? called_for : fleet->most;
    const int64_t before = fleet->working;
    if (wanted >= before)
        fleet->shrink_at_ms = clock_ms() + SHRINK_AFTER_MS;
    for (size_t i = 0; i < LARGEST_FLEET && clock_ms() >= fleet->grow_at_ms && !fleet->found_nothing_due; i++)
        if (fleet->working < wanted && !fleet->members[i].pid)
            hire(fleet, i);
    for (size_t i = LARGEST_FLEET; i-- && clock_ms() >= fleet->shrink_at_ms;) {
        dismiss(fleet, i);
        if (fleet->working < before)
            fleet->shrink_at_ms = clock_ms() + SHRINK_AFTER_MS;
    }
    if (fleet->working != before && !cli_option(fleet->cli, "quiet"))
        log_info("fleet resized", log_int("senders", fleet->working), log_int("depth", depth));
}

enum status fleet_run(struct cli *cli, const struct job *job)
{
    struct fleet fleet = { cli, job->follow, .most = USUAL_MOST };
    const enum status st = cli_option_int(cli, "most", 1, LARGEST_FLEET, &fleet.most);
    if (st != ST_OK)
        return st;
    while (job_may_continue(job) && (fleet.alive || !fleet.found_nothing_due)) {
        resize(&fleet);
        job_rest(job, WATCH_EVERY_MS);
        reap(&fleet);
    }
    for (size_t i = 0; i < LARGEST_FLEET; i++)
        dismiss(&fleet, i);
    for (; fleet.alive; reap(&fleet))
        clock_sleep_ms(10);
    return fleet.has_failed && !job->follow ? status_fail(ST_FAILED, "a sender failed, and has said why") : ST_OK;
}
