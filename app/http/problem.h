/* problem.h - the one way that a request fails: RFC 9457 for a program, a page for a person. */
#ifndef TIDINGS_HTTP_PROBLEM_H
#define TIDINGS_HTTP_PROBLEM_H

#include "app/http/request.h"

struct problem {
    enum http_status status;
    const char *detail; /* fit for the client: the cause of a 4xx, and problem_public_cause() of a 5xx */
};

/* Fills req->body with a page. */
typedef enum status problem_page(struct request *req, const struct problem *problem);

/* Drops the draft, and all else in the arena, and drafts the error for `st` in the memory that this frees. The cause
 * of a 5xx goes to the log. `page` may be NULL. */
void problem_draft(struct request *req, enum status st, problem_page *page);

/* What a client is told of a 5xx. Its cause may give away our workings, so only a full disk is named. */
const char *problem_public_cause(enum status st, enum http_status status);

/* For when no request can be served at all. It allocates nothing. */
void problem_send_last_resort(struct gateway *gateway);

#endif
