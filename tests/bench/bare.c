/* bare SOCKET WORKERS FILE... - the plainest libfcgi program, and so the measure of ours.
 *
 * Each file is a whole CGI reply. Every worker writes them from memory in turn, whatever it is asked. */
#include <fcgiapp.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "app/core/file.h"

enum { BACKLOG = 1024, MOST_WORKERS = 256, FIRST_FILE = 3 };

static int fail(const char *why)
{
    fprintf(stderr, "bare: %s\n", why);
    return 1;
}

static void respond(int listener, const struct span *replies, size_t count)
{
    FCGX_Request request;
    FCGX_InitRequest(&request, listener, 0);
    for (size_t turn = 0; FCGX_Accept_r(&request) == 0; turn = (turn + 1) % count)
        FCGX_PutStr(replies[turn].data, (int)replies[turn].len, request.out);
}

int main(int argc, char **argv)
{
    int64_t workers = 0;
    if (argc <= FIRST_FILE || !span_to_int(span_of(argv[2]), 1, MOST_WORKERS, &workers))
        return fail("usage: bare SOCKET WORKERS FILE...");
    const size_t count = (size_t)(argc - FIRST_FILE);
    struct arena arena = arena_make(256 * MIB);
    struct span *replies = arena_alloc_array(&arena, count, sizeof *replies);
    if (!replies)
        return fail("out of memory");
    for (size_t i = 0; i < count; i++) {
        const enum status st = file_read(&arena, argv[FIRST_FILE + i], MIB, &replies[i]);
        if (st != ST_OK)
            return fail(status_cause(st));
    }

    const int listener = FCGX_Init() == 0 ? FCGX_OpenSocket(argv[1], BACKLOG) : -1;
    if (listener < 0)
        return fail("cannot listen");
    for (int64_t started = 1; started < workers; started++) { /* this process is the first */
        const pid_t pid = fork();
        if (pid < 0)
            return fail("cannot fork");
        if (pid == 0) {
            prctl(PR_SET_PDEATHSIG, SIGKILL);
            break;
        }
    }
    respond(listener, replies, count);
    return 0;
}
