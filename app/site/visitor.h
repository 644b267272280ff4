/* visitor.h - who is asking, as far as a page depends on it: their language and, if they have made one, their profile.
 */
#ifndef TIDINGS_SITE_VISITOR_H
#define TIDINGS_SITE_VISITOR_H

#include "app/http/request.h"
#include "app/site/wording.h"
#include "app/store/profile.h"

/* Their choice, else the browser's if web.infer_region is on, else site.language. Never NULL. */
const struct catalogue *visitor_language(const struct request *req);
const struct catalogue *visitor_default_language(const struct request *req);

/* The token in their cookie. ST_NOT_FOUND unless they have one that we signed. */
enum status visitor_token(const struct request *req, const char **out);

/* ST_NOT_FOUND if they have none; ST_UNAVAILABLE if it cannot be read just now. */
enum status visitor_profile(const struct request *req, const struct profile **out);

/* Gives them the cookie for `token`, or with NULL takes it away. */
enum status visitor_set_token(struct request *req, const char *token);

/* ST_DENIED for a form or a script of another site. Such a request brings no cookie, but its reply could set one. */
enum status visitor_check_origin(const struct request *req);

/* Drafts a 303 to the page that the form's `back` names, or to the front page. `extra` is added to its query. */
enum status visitor_send_back(struct request *req, const char *extra);

#endif
