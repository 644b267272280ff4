#include "app/http/listener.h"

#include <errno.h>
#include <stdbool.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

enum { BACKLOG = 1024 }; /* lighttpd connects once a request, and fails those that find the queue full */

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

enum status listener_open(const char *path, int *out)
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
