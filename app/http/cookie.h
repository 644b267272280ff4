/* cookie.h - our cookies. All are HttpOnly and SameSite=Lax, and Secure where site.url is https. */
#ifndef TIDINGS_HTTP_COOKIE_H
#define TIDINGS_HTTP_COOKIE_H

#include "app/http/request.h"

/* Empty if it was not sent. */
struct span cookie_get(const struct request *req, const char *name);

/* For `seconds`. `path` lies below the site's own: "" or "/admin". `value` must need no quoting; NULL removes it. */
enum status cookie_set(struct request *req, const char *name, const char *value, const char *path, int64_t seconds);

#endif
