/* sign_in.h - from a name and a password to a session. */
#ifndef TIDINGS_ADMIN_SIGN_IN_H
#define TIDINGS_ADMIN_SIGN_IN_H

#include "app/http/request.h"
#include "app/store/account.h"

enum status sign_in_page(struct request *req);
enum status sign_in(struct request *req);
enum status sign_out(struct request *req);

/* Starts a session, and sets its cookie and that by which the browser is known next time. */
enum status sign_in_as(struct request *req, const struct account *account);

/* For someone who is signed in already; throttled. ST_DENIED if it is wrong. */
enum status sign_in_confirm(struct request *req, const struct account *account, const char *password);

#endif
