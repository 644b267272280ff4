/* listener.h - the unix socket on which a pool of workers accepts. */
#ifndef TIDINGS_HTTP_LISTENER_H
#define TIDINGS_HTTP_LISTENER_H

#include "app/core/status.h"

/* Listens at `path`, for this user and group alone. It replaces a socket that nothing listens on, and nothing else. */
enum status listener_open(const char *path, int *out);

#endif
