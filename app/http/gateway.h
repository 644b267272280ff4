/* gateway.h - one exchange with the web server, over FastCGI or plain CGI. Nothing above this knows which. */
#ifndef TIDINGS_HTTP_GATEWAY_H
#define TIDINGS_HTTP_GATEWAY_H

#include "app/core/buf.h"

struct gateway {
    char *const *variables;       /* "NAME=value", ended by NULL */
    struct FCGX_Request *fastcgi; /* NULL under plain CGI */
};

/* Whether a web server started this process for one request. Its arguments are then a stranger's query words. */
bool gateway_is_cgi(void);

/* Whether standard input is a listening socket, as lighttpd's bin-path, mod_fcgid and spawn-fcgi leave it. */
bool gateway_has_listener(void);

typedef void gateway_handler(void *context, struct gateway *gateway);

/* Handles the one request of a CGI process. */
void gateway_run_cgi(gateway_handler *handler, void *context);

/* Handles requests until the socket is shut down, or SIGTERM, SIGINT, SIGHUP or SIGUSR1 comes. The one in hand
 * finishes. The caller may have those signals blocked until now. */
enum status gateway_run_fastcgi(int listener, gateway_handler *handler, void *context);

/* Whether it was SIGHUP alone that ended that. Further signals wait for the next gateway_run_fastcgi(). */
bool gateway_reload_wanted(void);

/* A CGI variable, such as "HTTP_ACCEPT", or NULL. It lasts until gateway_finish(). */
const char *gateway_variable(const struct gateway *gateway, const char *name);
size_t gateway_variable_count(const struct gateway *gateway, const char *name);

/* Appends the request's body. Call it for every request: Apache stalls a connection whose body is left unread.
 * ST_TOO_LARGE past `limit` bytes; ST_INVALID if less came than was announced. */
enum status gateway_read_body(struct gateway *gateway, size_t limit, struct buf *out);

/* A client that has left is no error of ours, so nothing is reported. */
void gateway_write(struct gateway *gateway, struct span bytes);

/* Ends the reply, so that the client waits for nothing that this process does next. */
void gateway_finish(struct gateway *gateway);

#endif
