#include "app/http/gateway.h"

#include <errno.h>
#include <fcgiapp.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#include "app/core/file.h"

#define MOST_TO_DISCARD (64 * MIB)

static const int stop_signals[] = { SIGTERM, SIGINT, SIGHUP, SIGUSR1 };
static volatile sig_atomic_t open_listener = -1;
static volatile sig_atomic_t last_signal; /* SIGHUP only if there was no other */

bool gateway_is_cgi(void)
{
    return (getenv("GATEWAY_INTERFACE") || getenv("REQUEST_METHOD")) && !gateway_has_listener();
}

bool gateway_has_listener(void)
{
    return !FCGX_IsCGI();
}

void gateway_run_cgi(gateway_handler *handler, void *context)
{
    signal(SIGPIPE, SIG_IGN);
    handler(context, &(struct gateway){ .variables = environ });
}

/* The system call that the signal broke into is restarted: a request goes on, and an accept() fails. A flag alone
 * could be set just after it was tested, and the process would then wait for one more request. */
static void stop_listening(int signal_number)
{
    if (!last_signal || last_signal == SIGHUP)
        last_signal = signal_number;
    const int saved = errno;
    if (open_listener >= 0)
        dup2(STDERR_FILENO, open_listener); /* closes it, and keeps its number from being reused */
    open_listener = -1;
    errno = saved;
}

static void stop_at_signals(int listener)
{
    struct sigaction stop = { .sa_handler = stop_listening, .sa_flags = SA_RESTART };
    sigfillset(&stop.sa_mask);
    open_listener = listener;
    last_signal = 0;
    for (size_t i = 0; i < COUNT_OF(stop_signals); i++)
        sigaction(stop_signals[i], &stop, NULL);
    signal(SIGPIPE, SIG_IGN);
    sigprocmask(SIG_UNBLOCK, &stop.sa_mask, NULL);
}

static bool is_unix_socket(int fd)
{
    int family = 0;
    return getsockopt(fd, SOL_SOCKET, SO_DOMAIN, &family, &(socklen_t){ sizeof family }) == 0 && family == AF_UNIX;
}

/* FCGX_Accept_r(), for a request that was given no socket of its own to listen on. On a unix socket libfcgi would
 * drop a new connection if a signal, or the end of two seconds, came before its first byte. */
static int accept_unix(FCGX_Request *fastcgi, int listener)
{
    do {
        FCGX_Finish_r(fastcgi);
        if (fastcgi->ipcFd < 0)
            fastcgi->ipcFd = accept4(listener, NULL, NULL, SOCK_CLOEXEC);
        if (fastcgi->ipcFd < 0 && errno != EINTR && errno != ECONNABORTED)
            return -errno;
        fastcgi->keepConnection = true;
    } while (FCGX_Accept_r(fastcgi) != 0);
    return 0;
}

enum status gateway_run_fastcgi(int listener, gateway_handler *handler, void *context)
{
    const bool is_unix = is_unix_socket(listener);
    stop_at_signals(listener);
    FCGX_Request fastcgi;
    if (FCGX_Init() != 0 || FCGX_InitRequest(&fastcgi, is_unix ? -1 : listener, 0) != 0)
        return status_fail(ST_FAILED, "cannot start libfcgi");
    int result = 0;
    while ((result = is_unix ? accept_unix(&fastcgi, listener) : FCGX_Accept_r(&fastcgi)) == 0)
        handler(context, &(struct gateway){ .variables = fastcgi.envp, .fastcgi = &fastcgi });
    FCGX_Free(&fastcgi, true);
    if (open_listener < 0 || result == -EINVAL) /* told to stop, or the socket was shut down */
        return ST_OK;
    return status_fail(ST_FAILED, "cannot accept a connection: %s", strerror(-result));
}

bool gateway_reload_wanted(void)
{
    sigset_t held;
    sigemptyset(&held);
    for (size_t i = 0; i < COUNT_OF(stop_signals); i++)
        sigaddset(&held, stop_signals[i]);
    sigprocmask(SIG_BLOCK, &held, NULL);
    return last_signal == SIGHUP;
}

static char *const *find_variable(char *const *variables, const char *name, size_t len)
{
    for (; variables && *variables; variables++)
        if (**variables == *name && strncmp(*variables, name, len) == 0 && (*variables)[len] == '=')
            return variables;
    return NULL;
}

const char *gateway_variable(const struct gateway *gateway, const char *name)
{
    const size_t len = strlen(name);
    char *const *found = find_variable(gateway->variables, name, len);
    return found ? *found + len + 1 : NULL;
}

size_t gateway_variable_count(const struct gateway *gateway, const char *name)
{
    size_t count = 0;
    for (char *const *at = gateway->variables; (at = find_variable(at, name, strlen(name))) != NULL; at++)
        count++;
    return count;
}

enum status gateway_read_body(struct gateway *gateway, size_t limit, struct buf *out)
{
    int64_t announced = 0;
    const bool has_length = span_to_int(span_of(gateway_variable(gateway, "CONTENT_LENGTH")), 0, INT64_MAX, &announced);
    /* FastCGI marks the end of a body. Plain CGI need not, so there we read only what was announced. */
    const bool ends_itself = gateway->fastcgi || (!has_length && gateway_variable(gateway, "HTTP_TRANSFER_ENCODING"));
    /* mod_cgid loses the reply of a program that leaves some unread, so there we read on past the limit. */
    const size_t most = gateway->fastcgi ? limit : limit + MOST_TO_DISCARD;
    char chunk[16 * KIB];
    size_t total = 0;
    while (total <= most && (ends_itself || total < (size_t)announced)) {
        const ssize_t got = gateway->fastcgi ? FCGX_GetStr(chunk, sizeof chunk, gateway->fastcgi->in)
                                             : read(STDIN_FILENO, chunk, sizeof chunk);
        if (got <= 0)
            break;
        total += (size_t)got;
        if ((size_t)announced <= limit && total <= limit)
            buf_add(out, chunk, (size_t)got);
    }
    if (total > limit)
        return status_fail(ST_TOO_LARGE, "the request's body is larger than %zu bytes", limit);
    if (total < (size_t)announced)
        return status_fail(ST_INVALID, "the request's body is shorter than its Content-Length");
    return buf_status(out);
}

void gateway_write(struct gateway *gateway, struct span bytes)
{
    if (gateway->fastcgi)
        FCGX_PutStr(bytes.data, (int)bytes.len, gateway->fastcgi->out);
    else
        file_write_all(STDOUT_FILENO, bytes);
}

/* libfcgi waits for the server to hang up first, lest input that is left unread reset the connection. When none is
 * left, that only keeps this process from its next request. */
static void finish_fastcgi(FCGX_Request *fastcgi)
{
    const bool closes_now = !fastcgi->keepConnection && FCGX_HasSeenEOF(fastcgi->in);
    fastcgi->keepConnection |= closes_now;
    FCGX_Finish_r(fastcgi);
    if (closes_now && fastcgi->ipcFd >= 0) {
        close(fastcgi->ipcFd);
        fastcgi->ipcFd = -1;
    }
}

void gateway_finish(struct gateway *gateway)
{
    gateway->variables = NULL;
    if (gateway->fastcgi) {
        finish_fastcgi(gateway->fastcgi);
        return;
    }
    /* Servers end a CGI process once they have its reply, and mod_cgid gives it one socket as both descriptors. */
    signal(SIGTERM, SIG_IGN);
    const int nowhere = open("/dev/null", O_RDWR | O_CLOEXEC);
    if (nowhere >= 0) {
        dup2(nowhere, STDIN_FILENO);
        dup2(nowhere, STDOUT_FILENO);
        close(nowhere);
    }
}
