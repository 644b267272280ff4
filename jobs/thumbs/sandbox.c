#include "jobs/thumbs/sandbox.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "app/core/clock.h"
#include "app/core/file.h"

#define READ_SIZE (64 * KIB)

enum { MEANWHILE_EVERY_MS = 20 };

static size_t address_space_in_use(void)
{
    char pages[32] = "";
    const int fd = open("/proc/self/statm", O_RDONLY | O_CLOEXEC);
    const bool known = fd >= 0 && read(fd, pages, sizeof pages - 1) > 0;
    if (fd >= 0)
        close(fd);
    return known ? strtoull(pages, NULL, 10) * (size_t)sysconf(_SC_PAGESIZE) : 1024 * MIB;
}

static bool lower_limit(unsigned resource, rlim_t most)
{
    struct rlimit limit;
    if (getrlimit(resource, &limit) != 0)
        return false;
    limit.rlim_cur = limit.rlim_max = most < limit.rlim_cur ? most : limit.rlim_cur;
    return setrlimit(resource, &limit) == 0;
}

/* Leaves the child its answer's pipe as standard output, and none of the parent's connections. The limit on processor
 * time is for when the parent has died. */
static bool confine(const struct sandbox *sandbox, int answer)
{
    if (dup2(answer, STDOUT_FILENO) < 0)
        return false;
    closefrom(STDERR_FILENO + 1);
    const bool limited = lower_limit(RLIMIT_AS, address_space_in_use() + sandbox->memory) &&
                         lower_limit(RLIMIT_CPU, (rlim_t)sandbox->time_ms / 1000 + 2) && lower_limit(RLIMIT_CORE, 0);
#ifdef TIDINGS_SANITIZE /* which must be able to write its report */
    return limited;
#else
    close(STDIN_FILENO);
    close(STDERR_FILENO);
    return limited && lower_limit(RLIMIT_NOFILE, 0) && lower_limit(RLIMIT_FSIZE, 0);
#endif
}

/* The answer is a byte of status, and then the output or the cause. */
static _Noreturn void be_child(const struct sandbox *sandbox, sandbox_work *work, const void *input, int answer)
{
    struct buf output = buf_on_heap(sandbox->largest_output);
    status_forget();
    enum status st = confine(sandbox, answer)
                         ? work(input, &output)
                         : status_fail(ST_UNAVAILABLE, "cannot limit a child process: %s", strerror(errno));
    if (st == ST_OK)
        st = buf_status(&output);
    const char code = (char)st;
    const struct span rest = st == ST_OK ? buf_span(&output) : span_of(status_cause(st));
    _exit(file_write_all(STDOUT_FILENO, (struct span){ &code, 1 }) != ST_OK ||
          file_write_all(STDOUT_FILENO, rest) != ST_OK);
}

static enum status await_answer(const struct sandbox *sandbox, int fd, struct buf *answer)
{
    const int64_t deadline_ms = clock_ms() + sandbox->time_ms;
    for (;;) {
        if (poll(&(struct pollfd){ .fd = fd, .events = POLLIN }, 1, MEANWHILE_EVERY_MS) > 0) {
            char *end = buf_reserve(answer, READ_SIZE);
            const ssize_t got = end ? read(fd, end, READ_SIZE) : 0;
            if (got == 0)
                return buf_status(answer);
            answer->len += got > 0 ? (size_t)got : 0;
        } else if (clock_ms() >= deadline_ms) {
            return status_fail(ST_TOO_LARGE, "it takes more than %g seconds to decode", (double)sandbox->time_ms / 1e3);
        } else if (sandbox->meanwhile) {
            sandbox->meanwhile(sandbox->context);
        }
    }
}

static enum status read_answer(const struct sandbox *sandbox, int ending, struct span answer)
{
    if (WIFSIGNALED(ending) && WTERMSIG(ending) == SIGKILL)
        return status_fail(ST_UNAVAILABLE, "its decoder was killed, perhaps because the machine is short of memory");
    if (ending != 0 || !answer.len || (uint8_t)answer.data[0] > ST_FAILED)
        return status_fail(ST_INVALID, "damaged: it crashed the decoder");
    const enum status st = (enum status)answer.data[0];
    if (st == ST_NO_MEMORY)
        return status_fail(ST_TOO_LARGE, "it takes more than %zu MB to decode", sandbox->memory / MIB);
    const struct span cause = span_skip(answer, 1);
    return st == ST_OK ? ST_OK : status_fail(st, "%.*s", SPAN_ARG(cause));
}

static enum status attend(struct arena *arena, const struct sandbox *sandbox, pid_t child, int fd, struct span *output)
{
    struct buf answer = buf_on_heap(sandbox->largest_output + STATUS_CAUSE_SIZE + READ_SIZE);
    enum status st = await_answer(sandbox, fd, &answer);
    /* A process that is already ending keeps its own status; one that has only closed the pipe must not hold us. */
    kill(child, SIGKILL);
    int ending = 0;
    while (waitpid(child, &ending, 0) < 0 && errno == EINTR)
        continue;
    if (st == ST_OK)
        st = read_answer(sandbox, ending, buf_span(&answer));
    if (st == ST_OK) {
        *output = (struct span){ span_dup(arena, span_skip(buf_span(&answer), 1)), answer.len - 1 };
        st = arena_status(arena);
    }
    buf_free(&answer);
    return st;
}

enum status sandbox_run(struct arena *arena, const struct sandbox *sandbox, sandbox_work *work, const void *input,
                        struct span *output)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return status_fail(ST_UNAVAILABLE, "cannot make a pipe: %s", strerror(errno));
    const pid_t child = fork();
    if (child == 0)
        be_child(sandbox, work, input, ends[1]);
    enum status st = child > 0 ? ST_OK : status_fail(ST_UNAVAILABLE, "cannot start a process: %s", strerror(errno));
    close(ends[1]);
    if (st == ST_OK)
        st = attend(arena, sandbox, child, ends[0], output);
    close(ends[0]);
    return st;
}
