/* server.h - a web program, from its command line to each reply.
 *
 * One binary runs as plain CGI, as FastCGI on a socket that it inherits, or as its own pool of FastCGI workers. */
#ifndef TIDINGS_HTTP_SERVER_H
#define TIDINGS_HTTP_SERVER_H

#include "app/http/problem.h"
#include "app/http/route.h"

struct service {
    const char *name;                  /* the program's, for messages, the log and pg_stat_activity */
    const struct route *const *routes; /* tables, ended by NULL */
    problem_page *error_page;

    /* For a program that is not the news site; either may be NULL. The first puts its own address and stores in the
     * settings, before they are used. Both run once, before any worker starts, and `arena` lasts to the end. */
    enum status (*configure)(struct arena *arena, struct settings *settings);
    void (*adapt_stores)(struct stores *stores);
};

/* Returns the exit code: 0, 1 on failure, 2 on a wrong call. */
int server_main(const struct service *service, int argc, char **argv);

#endif
