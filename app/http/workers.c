#include "app/http/workers.h"

#include <assert.h>
#include <errno.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "app/core/clock.h"
#include "app/core/log.h"
#include "app/core/version.h"
#include "app/http/handover.h"
#include "app/http/listener.h"

enum {
    PLACES = HANDOVER_WORKERS_MAX, /* for a full pool, and another that is leaving */
    CACHE_LINE = 64,
    TICK_MS = 100,
    SHORT_TICKS = 2,      /* in a row, before the pool grows: under a full load, one may be chance */
    RESTART_GAP_MS = 250, /* after a death, so that a worker that cannot run does not spin */
    STOP_GRACE_MS = 10000,
    LEAVE_GRACE_MS = 60000,
};

/* What the master shares with its workers. */
struct board {
    int most;
    struct seat {
        _Alignas(CACHE_LINE) atomic_bool taken; /* by a worker that is to stay */
        atomic_bool busy;
    } seats[PLACES];
};

static struct board *board;
static struct seat *own_seat;

struct pool {
    const struct pool_plan *plan;
    int listener;
    sigset_t signals; /* blocked, and taken with sigtimedwait() */
    int wanted;       /* 0 if this program cannot serve, and only looks after the workers of the last */
    int alive;
    int64_t next_start_ms;
    int short_ticks;
    int peak; /* the most that were seen busy since... */
    int64_t peak_since_ms;
    struct place {
        pid_t pid;           /* 0 if it is empty */
        int64_t leave_by_ms; /* 0 unless the worker has been told to end */
    } places[PLACES];
};

void workers_set_busy(bool busy)
{
    if (own_seat)
        atomic_store_explicit(&own_seat->busy, busy, memory_order_relaxed);
}

struct worker_counts workers_count(void)
{
    struct worker_counts counts = { .most = board ? board->most : 0 };
    for (int i = 0; board && i < PLACES; i++) {
        if (board->seats[i].taken) {
            counts.total++;
            counts.busy += board->seats[i].busy;
        }
    }
    return counts;
}

/* True in a new worker, whose signals stay blocked until it can handle them. */
static bool fill_places(struct pool *pool)
{
    const pid_t parent = getpid();
    int missing = clock_ms() < pool->next_start_ms ? 0 : pool->wanted - workers_count().total;
    for (int i = 0; i < PLACES && missing > 0; i++) {
        if (pool->places[i].pid)
            continue;
        board->seats[i].busy = false;
        board->seats[i].taken = true;
        const pid_t pid = fork();
        if (pid == 0) {
            if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != parent)
                _exit(1);
            own_seat = &board->seats[i];
            return true;
        }
        if (pid < 0) {
            log_error("cannot start a worker", log_text("cause", strerror(errno)));
            board->seats[i].taken = false;
            pool->next_start_ms = clock_ms() + RESTART_GAP_MS;
            break;
        }
        pool->places[i] = (struct place){ .pid = pid };
        pool->alive++;
        missing--;
    }
    return false;
}

static void dismiss(struct pool *pool, int place)
{
    board->seats[place].taken = false;
    pool->places[place].leave_by_ms = clock_ms() + LEAVE_GRACE_MS;
    kill(pool->places[place].pid, SIGTERM);
}

static bool wants_a_core(pid_t pid)
{
    char path[32];
    char state = '?';
    snprintf(path, sizeof path, "/proc/%d/stat", (int)pid);
    FILE *file = fopen(path, "re");
    if (!file)
        return false;
    const bool runs = fscanf(file, "%*[^)]) %c", &state) == 1 && state == 'R';
    fclose(file);
    return runs;
}

/* More workers help only while some wait for something else. Each has its own copies of pages to keep fresh. */
static bool is_short_of_cores(const struct pool *pool)
{
    cpu_set_t cores;
    int running = 0;
    for (int i = 0; i < PLACES; i++)
        running += board->seats[i].taken && wants_a_core(pool->places[i].pid);
    return sched_getaffinity(0, sizeof cores, &cores) == 0 && running >= CPU_COUNT(&cores);
}

static void follow_load(struct pool *pool)
{
    const struct worker_counts now = workers_count();
    const int before = pool->wanted;
    pool->peak = MAX(pool->peak, now.busy);
    const bool is_full = now.busy >= pool->wanted;
    const bool is_short = is_full && pool->wanted < pool->plan->most && !is_short_of_cores(pool);
    pool->short_ticks = is_short ? pool->short_ticks + 1 : 0;
    if (pool->short_ticks >= SHORT_TICKS) {
        pool->wanted = MIN(pool->wanted + (pool->wanted + 1) / 2, pool->plan->most);
    } else if (!is_full && clock_ms() - pool->peak_since_ms >= pool->plan->idle_ms) {
        /* Twice the peak, since looking now and then misses the real one. */
        pool->wanted = MAX(MIN(pool->wanted, 2 * pool->peak), pool->plan->fewest);
        pool->peak = 0;
        pool->peak_since_ms = clock_ms();
    }
    if (pool->wanted != before)
        log_info("workers changed", log_int("workers", pool->wanted), log_int("busy", now.busy));
    for (int i = PLACES - 1, spare = now.total - pool->wanted; i >= 0 && spare > 0; i--) {
        if (board->seats[i].taken && !board->seats[i].busy) {
            dismiss(pool, i);
            spare--;
        }
    }
}

static void reap(struct pool *pool)
{
    for (int i = 0; i < PLACES; i++) {
        struct place *place = &pool->places[i];
        if (!place->pid)
            continue;
        const bool is_late = place->leave_by_ms && clock_ms() > place->leave_by_ms;
        if (is_late) {
            log_warning("worker did not finish in time", log_int("worker", place->pid));
            kill(place->pid, SIGKILL);
        }
        int how = 0;
        if (waitpid(place->pid, &how, is_late ? 0 : WNOHANG) == 0)
            continue;
        if (how != 0 && !is_late)
            log_error("worker died", log_int("worker", place->pid),
                      WIFSIGNALED(how) ? log_int("signal", WTERMSIG(how)) : log_int("exit", WEXITSTATUS(how)));
        if (!place->leave_by_ms)
            pool->next_start_ms = clock_ms() + RESTART_GAP_MS;
        *place = (struct place){ 0 };
        board->seats[i].taken = false;
        pool->alive--;
    }
}

/* Sleeps for a tick, or until a signal comes, and reaps. Returns the signal, or -1. */
static int await_signal(struct pool *pool)
{
    const int number = sigtimedwait(&pool->signals, NULL, &(struct timespec){ .tv_nsec = TICK_MS * 1000000L });
    reap(pool);
    return number;
}

static void stop_workers(struct pool *pool)
{
    /* New connections are refused; workers take those already queued, and then their accept() fails. */
    shutdown(pool->listener, SHUT_RD);
    for (int i = 0; i < PLACES; i++)
        pool->places[i].leave_by_ms = clock_ms() + STOP_GRACE_MS;
    while (pool->alive)
        await_signal(pool);
}

/* Returns only if it fails. */
static void reload(const struct pool *pool)
{
    struct handover handover = { .listener = pool->listener, .wanted = MAX(pool->wanted, 1) };
    for (int i = 0; i < PLACES; i++)
        if (pool->places[i].pid)
            handover.workers[handover.count++] = pool->places[i].pid;
    log_error("reload refused", log_cause(handover_give(&handover, pool->plan->argv)));
}

/* The socket stays open throughout, so a request that comes between the old workers and the new waits in its queue. */
static void take_over(struct pool *pool, const struct handover *handover, enum status readiness)
{
    pool->listener = handover->listener;
    pool->alive = handover->count;
    for (int i = 0; i < handover->count; i++)
        pool->places[i].pid = handover->workers[i];
    if (readiness != ST_OK) { /* something has changed since the check */
        log_error("reload refused", log_cause(readiness));
        return;
    }
    for (int i = 0; i < handover->count; i++)
        dismiss(pool, i);
    pool->wanted = MAX(MIN(handover->wanted, pool->plan->most), pool->plan->fewest);
    log_info("reloaded", log_text("version", TIDINGS_VERSION), log_int("workers", pool->wanted));
}

static enum status open_pool(struct pool *pool, enum status readiness)
{
    static const int signals[] = { SIGTERM, SIGINT, SIGHUP, SIGCHLD };
    signal(SIGCHLD, SIG_DFL); /* if it was inherited as ignored, no death would be reported */
    sigemptyset(&pool->signals);
    for (size_t i = 0; i < COUNT_OF(signals); i++)
        sigaddset(&pool->signals, signals[i]);
    sigprocmask(SIG_BLOCK, &pool->signals, NULL);

    void *memory = mmap(NULL, sizeof *board, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
        return status_fail(ST_NO_MEMORY, "out of memory");
    board = memory;
    board->most = pool->plan->most;

    struct handover handover;
    if (handover_take(&handover)) {
        take_over(pool, &handover, readiness);
        return ST_OK;
    }
    const enum status st = readiness == ST_OK ? listener_open(pool->plan->socket_path, &pool->listener) : readiness;
    pool->wanted = pool->plan->fewest;
    if (st == ST_OK)
        log_info("listening", log_text("socket", pool->plan->socket_path), log_int("workers", pool->wanted));
    return st;
}

enum status workers_run(const struct pool_plan *plan, enum status readiness)
{
    assert(readiness != ST_OK || (plan->fewest >= 1 && plan->fewest <= plan->most && plan->most <= WORKERS_MAX));
    struct pool pool = { .plan = plan, .peak_since_ms = clock_ms() };
    enum status st = open_pool(&pool, readiness);
    if (st != ST_OK)
        return st;

    for (int number = 0; number != SIGTERM && number != SIGINT; number = await_signal(&pool)) {
        if (number == SIGHUP)
            reload(&pool);
        if (!pool.wanted && !pool.alive) {
            st = status_fail(ST_FAILED, "the last of the old workers has ended, and no new one can start");
            break;
        }
        if (pool.wanted)
            follow_load(&pool);
        if (fill_places(&pool))
            return plan->work(plan->context, pool.listener);
    }

    unlink(plan->socket_path); /* now, so that a successor may start while we finish */
    stop_workers(&pool);
    close(pool.listener);
    log_info("stopped", log_text("socket", plan->socket_path));
    return st;
}
