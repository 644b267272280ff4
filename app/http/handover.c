#include "app/http/handover.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <sys/wait.h>
#include <unistd.h>

#include "app/core/buf.h"

#define VARIABLE "FCGI_HANDOVER" /* "MASTER LISTENER WANTED WORKER..." */

enum { CHECK_SECONDS = 30, MOST_ARGUMENTS = 32, EXIT_NOT_STARTED = 127 };

/* The path by which we were started. After an upgrade, /proc/self/exe is still the old file. The bundle's
 * launcher runs us through its own loader, and must be gone through again. */
static const char *program_path(void)
{
    if (!getauxval(AT_BASE))
        return program_invocation_name;
    return (const char *)getauxval(AT_EXECFN); /* NOLINT(performance-no-int-to-ptr) */
}

static _Noreturn void become_check(char *const *argv, int output)
{
    char option[] = "--check";
    char *arguments[MOST_ARGUMENTS + 2] = { argv[0], option };
    for (size_t i = 1; i < MOST_ARGUMENTS && argv[i]; i++)
        arguments[i + 1] = argv[i];
    dup2(output, STDERR_FILENO);
    alarm(CHECK_SECONDS);
    execv(program_path(), arguments);
    dprintf(STDERR_FILENO, "cannot run %s: %s\n", program_path(), strerror(errno));
    _exit(EXIT_NOT_STARTED);
}

/* Warnings may come before the line that says why a program gives up. */
static enum status fail_with_last_line(FILE *output)
{
    char line[KIB] = "";
    while (fgets(line, sizeof line, output))
        continue;
    return line[0] ? status_fail(ST_FAILED, "%.*s", SPAN_ARG(span_trim(span_of(line))))
                   : status_fail(ST_FAILED, "%s --check failed, and did not say why", program_path());
}

static enum status check(char *const *argv)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return status_fail(ST_FAILED, "cannot make a pipe: %s", strerror(errno));
    FILE *output = fdopen(ends[0], "r");
    const pid_t pid = output ? fork() : -1;
    if (pid == 0)
        become_check(argv, ends[1]);
    enum status st = pid < 0 ? status_fail(ST_FAILED, "cannot start a process: %s", strerror(errno)) : ST_OK;
    close(ends[1]);
    if (st == ST_OK) {
        const enum status complaint = fail_with_last_line(output);
        int how = 0;
        st = waitpid(pid, &how, 0) == pid && how == 0 ? ST_OK : complaint;
    }
    if (output)
        fclose(output);
    else
        close(ends[0]);
    return st;
}

enum status handover_restart(char *const *argv)
{
    const enum status st = check(argv);
    if (st != ST_OK)
        return st;
    execv(program_path(), argv);
    return status_fail(ST_FAILED, "cannot run %s: %s", program_path(), strerror(errno));
}

enum status handover_give(const struct handover *handover, char *const *argv)
{
    char storage[(HANDOVER_WORKERS_MAX + 3) * sizeof "2147483647"];
    struct buf text = buf_over(storage, sizeof storage);
    buf_printf(&text, "%d %d %d", getpid(), handover->listener, handover->wanted);
    for (int i = 0; i < handover->count; i++)
        buf_printf(&text, " %d", handover->workers[i]);
    const bool is_ready = setenv(VARIABLE, buf_text(&text), true) == 0 && fcntl(handover->listener, F_SETFD, 0) == 0;
    const enum status st =
        is_ready ? handover_restart(argv) : status_fail(ST_FAILED, "cannot pass the socket on: %s", strerror(errno));
    fcntl(handover->listener, F_SETFD, FD_CLOEXEC);
    unsetenv(VARIABLE);
    return st;
}

static bool take_number(struct span *text, int *out)
{
    int64_t number = 0;
    if (!span_to_int(span_cut(text, " "), 1, INT32_MAX, &number))
        return false;
    *out = (int)number;
    return true;
}

bool handover_take(struct handover *out)
{
    struct span text = span_of(getenv(VARIABLE));
    pid_t master = 0;
    const bool is_ours = take_number(&text, &master) && master == getpid() && take_number(&text, &out->listener) &&
                         take_number(&text, &out->wanted) && fcntl(out->listener, F_SETFD, FD_CLOEXEC) == 0;
    out->count = 0;
    while (is_ours && out->count < HANDOVER_WORKERS_MAX && take_number(&text, &out->workers[out->count]))
        out->count++;
    unsetenv(VARIABLE);
    return is_ours;
}
