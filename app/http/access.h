/* access.h - who gets in. The dispatcher asks before any handler of a route that is not public.
 *
 * Below /admin only a session's cookie counts, and every POST needs that session's CSRF token. Elsewhere only an API
 * key counts, which no browser sends by itself. */
#ifndef TIDINGS_HTTP_ACCESS_H
#define TIDINGS_HTTP_ACCESS_H

#include "app/http/route.h"

#define CONSOLE_PATH "/admin"
#define SIGN_IN_PATH CONSOLE_PATH "/sign-in"
#define SESSION_COOKIE "console"
#define CSRF_FIELD "_csrf"

/* Fills in req->member and req->form. ST_OK without *admitted has drafted a redirect to the sign-in page. */
enum status access_check(struct request *req, bool *admitted);

bool access_allows(const struct member *member, enum route_access access);

/* "public", "guest", "member", or the scope that it takes. */
const char *access_name(enum route_access access);

/* Whether the path, which may have a query, is the console's. */
bool access_is_console(struct span path);

/* The token for the forms of whoever holds that cookie. */
const char *access_csrf_token(struct arena *arena, struct span cookie);

#endif
