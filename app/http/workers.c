#include "app/http/workers.h"

#include <assert.h>
#include <errno.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

#include "app/core/clock.h"
#include "app/core/log.h"

enum {
    BACKLOG = 1024, /* lighttpd connects once a request, and fails those that find the queue full */
    GRACE_MS = 10000,
    RESTART_GAP_MS = 250, /* between starts in one place, so that a worker that cannot run does not spin */
};

struct pool {
    int listener;
    int count;
    int alive;
    sigset_t signals; /* blocked, and taken with sigtimedwait() */
    struct {
        pid_t pid; /* 0 if the place is empty */
        int64_t next_start_ms;
    } places[WORKERS_MAX];
};

/* Removes a socket that nothing listens on, and refuses to touch anything else. */
static enum status clear_stale(const struct sockaddr_un *address)
{
    struct stat file;
    if (lstat(address->sun_path, &file) != 0)
        return ST_OK;
    if (!S_ISSOCK(file.st_mode))
        return status_fail(ST_CONFLICT, "%s exists and is not a socket", address->sun_path);
    const int probe = socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (probe < 0)
        return status_fail(ST_FAILED, "cannot make a socket: %s", strerror(errno));
    const bool stale = connect(probe, (const struct sockaddr *)address, sizeof *address) != 0 && errno == ECONNREFUSED;
    close(probe);
    if (!stale)
        return status_fail(ST_CONFLICT, "%s is in use by another process", address->sun_path);
    unlink(address->sun_path);
    return ST_OK;
}

static enum status listen_at(const char *path, int *out)
{
    struct sockaddr_un address = { .sun_family = AF_UNIX };
    const size_t len = strlen(path);
    if (!len || len >= sizeof address.sun_path)
        return status_fail(ST_INVALID, "a socket's path must be 1 to %zu bytes: %s", sizeof address.sun_path - 1, path);
    memcpy(address.sun_path, path, len + 1);
    const enum status st = clear_stale(&address);
    if (st != ST_OK)
        return st;

    const int listener = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (listener < 0)
        return status_fail(ST_FAILED, "cannot make a socket: %s", strerror(errno));
    const mode_t mask = umask(0117); /* FastCGI has no authentication but the file's mode */
    const bool bound = bind(listener, (const struct sockaddr *)&address, sizeof address) == 0;
    umask(mask);
    if (!bound || listen(listener, BACKLOG) != 0) {
        status_record(ST_FAILED, "cannot listen at %s: %s", path, strerror(errno));
        close(listener);
        return ST_FAILED;
    }
    *out = listener;
    return ST_OK;
}

/* True in a new worker. */
static bool fill_places(struct pool *pool)
{
    const pid_t parent = getpid();
    for (int i = 0; i < pool->count; i++) {
        if (pool->places[i].pid || clock_ms() < pool->places[i].next_start_ms)
            continue;
        pool->places[i].next_start_ms = clock_ms() + RESTART_GAP_MS;
        const pid_t pid = fork();
        if (pid == 0) {
            if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != parent)
                _exit(1);
            sigprocmask(SIG_UNBLOCK, &pool->signals, NULL);
            return true;
        }
        if (pid < 0) {
            log_error("cannot start a worker", log_text("cause", strerror(errno)));
            continue;
        }
        pool->places[i].pid = pid;
        pool->alive++;
    }
    return false;
}

static void reap(struct pool *pool)
{
    for (int i = 0; i < pool->count; i++) {
        const pid_t pid = pool->places[i].pid;
        int how = 0;
        if (!pid || waitpid(pid, &how, WNOHANG) != pid)
            continue;
        pool->places[i].pid = 0;
        pool->alive--;
        if (how != 0)
            log_error("worker died", log_int("worker", pid),
                      WIFSIGNALED(how) ? log_int("signal", WTERMSIG(how)) : log_int("exit", WEXITSTATUS(how)));
    }
}

/* Sleeps until a signal comes, or briefly if `hurry`, and reaps. True if the signal says to stop. */
static bool await_signal(struct pool *pool, bool hurry)
{
    const struct timespec brief = { .tv_nsec = RESTART_GAP_MS * 1000000L };
    const int signal_number = sigtimedwait(&pool->signals, NULL, hurry ? &brief : NULL);
    reap(pool);
    return signal_number == SIGTERM || signal_number == SIGINT;
}

static void stop_workers(struct pool *pool)
{
    /* New connections are refused; workers take those already queued, and then their accept() fails. */
    shutdown(pool->listener, SHUT_RD);
    const int64_t deadline = clock_ms() + GRACE_MS;
    while (pool->alive && clock_ms() < deadline)
        await_signal(pool, true);
    for (int i = 0; i < pool->count; i++) {
        if (pool->places[i].pid) {
            log_warning("worker did not finish in time", log_int("worker", pool->places[i].pid));
            kill(pool->places[i].pid, SIGKILL);
            waitpid(pool->places[i].pid, NULL, 0);
        }
    }
}

enum status workers_run(const char *path, int count, worker_main *work, void *context)
{
    assert(count >= 1 && count <= WORKERS_MAX);
    struct pool pool = { .count = count };
    signal(SIGCHLD, SIG_DFL); /* if it was inherited as ignored, no death would be reported */
    sigemptyset(&pool.signals);
    sigaddset(&pool.signals, SIGTERM);
    sigaddset(&pool.signals, SIGINT);
    sigaddset(&pool.signals, SIGCHLD);
    sigprocmask(SIG_BLOCK, &pool.signals, NULL);
    const enum status st = listen_at(path, &pool.listener);
    if (st != ST_OK)
        return st;

    log_info("listening", log_text("socket", path), log_int("workers", count));
    do {
        if (fill_places(&pool))
            return work(context, pool.listener);
    } while (!await_signal(&pool, pool.alive < count));

    unlink(path); /* now, so that a successor may start while we finish */
    stop_workers(&pool);
    close(pool.listener);
    log_info("stopped", log_text("socket", path));
    return ST_OK;
}
